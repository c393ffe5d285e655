"""Names for the addresses of a run, from the plain ELF that its program was sealed from."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from seal.errors import SealError, about
from seal.files import read_input
from seal.image import build_id_of, unwrap_keys
from seal.manifest import Kind, Manifest, Segment
from seal.plain_elf import PlainElf
from seal.sealed_file import SealedFile

_SYMBOLIZER = "llvm-symbolizer-22"


class Place(NamedTuple):
    function: str  # the one in the program; others may be inlined there
    source: str  # empty without debug information

    def __str__(self) -> str:
        return f"{self.function} at {self.source}" if self.source else self.function


def _stored(elf: PlainElf, segment: Segment) -> bytes:
    for load in elf.loads:
        offset = segment.address - load.load_address
        if 0 <= offset <= len(load.contents) - segment.size:
            return load.contents[offset : offset + segment.size]
    return b""


def _was_sealed_from(manifest: Manifest, elf: PlainElf, device_key: bytes) -> bool:
    stored = (_stored(elf, each) for each in manifest.segments if each.kind != Kind.RESERVED)
    keys = unwrap_keys(manifest, device_key)
    # Without them, the device will refuse the program and say why.
    return keys is None or build_id_of(keys, b"".join(stored)) == manifest.build_id


def check_plain(path: Path, program: SealedFile, device_key: bytes | None) -> None:
    """Names from another build would mislead."""
    file = read_input(path)
    with about(path):
        elf = PlainElf(file)
    if device_key is None or not program.is_sealed():
        matches = program.is_sealed() or elf.loads == PlainElf(program.binary).loads
    else:
        matches = _was_sealed_from(program.image().manifest, elf, device_key)
    if not matches:
        raise SealError(
            f"{path} is from another build: its build ID does not match the program's; "
            "use the file that -fseal-plain wrote in the same link"
        )


def _place(address: int, frames: list[dict[str, str]]) -> Place:
    inner, outer = frames[0], frames[-1]
    source = f"{inner['FileName']}:{inner['Line']}" if inner["Line"] else ""
    if source and inner is not outer:
        source += f" (in {inner['FunctionName']})"
    return Place(outer["FunctionName"] or f"{address:#010x}", source)


def places(path: Path, addresses: Iterable[int]) -> dict[int, Place]:
    wanted = sorted(set(addresses))
    try:
        answers = subprocess.run(
            [
                _SYMBOLIZER,
                "--output-style=JSON",
                "--no-debuginfod",
                "--relativenames",
                "--obj",
                path,
            ],
            input="".join(f"{address:#x}\n" for address in wanted).encode(),
            capture_output=True,
            check=True,
        ).stdout.splitlines()
        return {
            address: _place(address, json.loads(answer)["Symbol"])
            for address, answer in zip(wanted, answers, strict=True)
        }
    except FileNotFoundError as error:
        raise SealError(f"{_SYMBOLIZER} is missing; run `apt-get install llvm-22`") from error
    except (subprocess.CalledProcessError, KeyError, ValueError) as error:
        raise SealError(f"{_SYMBOLIZER} cannot read {path}") from error
