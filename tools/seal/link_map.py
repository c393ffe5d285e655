"""Which object each part of a program came from, as LLD's map tells it."""

import re
from typing import NamedTuple

_INPUT_SECTION = re.compile(
    r"^ *([0-9a-f]+) +[0-9a-f]+ +([0-9a-f]+) +\d+ {9}(\S.*):\((.*)\)$", re.MULTILINE
)
_DATA_SECTIONS = (
    ".rodata",
    ".srodata",
    ".data",
    ".eh_frame",
    ".gcc_except_table",
    ".MIPS",
    ".reginfo",
)


class InputSection(NamedTuple):
    address: int
    size: int
    source: str
    name: str


class LinkMap:
    def __init__(self, text: str = "") -> None:
        sections = [
            InputSection(int(address, 16), int(size, 16), source, name)
            for address, size, source, name in _INPUT_SECTION.findall(text)
        ]
        self._flagged = {section.source for section in sections if section.name == ".seal.flag"}
        self._sections = [
            section for section in sections if section.size and section.source != "<internal>"
        ]

    def unflagged_code(self) -> list[int]:
        """Where sections begin that our assembler never saw, and whose names do not say data."""
        return [
            section.address
            for section in self._sections
            if section.source not in self._flagged
            and not section.name.startswith(_DATA_SECTIONS)
            and "_array" not in section.name
        ]

    def source_of(self, address: int) -> str | None:
        for section in self._sections:
            if 0 <= address - section.address < section.size and not section.name.startswith(
                (".debug", ".seal")
            ):
                # The driver keeps the objects of a one-step build in files without names.
                return None if section.source.startswith("/proc/") else section.source
        return None
