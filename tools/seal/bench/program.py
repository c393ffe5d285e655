"""A program to measure, whether of the suite or the user's own."""

from pathlib import Path
from typing import NamedTuple

from seal.bench.compiler import Source
from seal.errors import SealError
from seal.files import read_input
from seal.install import recorded_schemes
from seal.plain_elf import PlainElf
from seal.sealed_elf import find_image
from seal.targets import TARGETS, elf_machine


class Linked(NamedTuple):
    file: bytes
    target: str
    scheme: str | None  # as its link recorded


class Program(NamedTuple):
    name: str
    kind: str
    sources: tuple[Source, ...] = ()
    linked: Linked | None = None  # in place of sources
    arguments: tuple[str, ...] = ()
    stdin: bytes = b""
    files: tuple[tuple[str, bytes], ...] = ()  # for the folder of each run
    expected: str | None = None  # the digest of its output; else that of its baseline's


def _read_linked(path: Path, file: bytes) -> Linked:
    try:
        target = TARGETS[elf_machine(file)].name
        if find_image(file) is not None:
            raise SealError("it is sealed already; link it with -fseal-defer")
        return Linked(file, target, recorded_schemes(PlainElf(file))[0])
    except SealError as error:
        raise SealError(f"{path}: {error}") from error


def users_program(paths: list[Path], arguments: list[str], inputs: list[Path]) -> Program:
    files = tuple((path.name, read_input(path)) for path in inputs)
    if len(dict(files)) < len(files):
        raise SealError("--input names two files of the same name")
    program = Program(paths[0].name, "user", arguments=tuple(arguments), files=files)
    for path in paths:
        file = read_input(path)
        if file.startswith(b"\x7fELF") and len(paths) == 1:
            return program._replace(linked=_read_linked(path, file))
        if path.suffix not in (".c", ".s", ".S"):
            raise SealError(f"{path}: --program takes C and assembly sources, or one plain ELF")
    return program._replace(sources=tuple(Source(path.absolute(), ()) for path in paths))
