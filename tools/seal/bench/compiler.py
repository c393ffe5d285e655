"""Compiles and links C, keeping each object for as long as what it was made of is unchanged."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from seal.bench import commands, identity
from seal.files import write_output

HOST = "host"


class Source(NamedTuple):
    path: Path
    flags: tuple[str, ...]


class Build(NamedTuple):
    name: str
    sources: tuple[Source, ...]
    target: str
    flags: tuple[str, ...]  # for the link too


class _Unit(NamedTuple):
    source: Path
    command: tuple[str, ...]


def _command(build: Build) -> tuple[str, ...]:
    if build.target == HOST:
        return "cc", *build.flags
    return str(identity.SEALCC), f"--target={build.target}", *build.flags


def _units(build: Build) -> list[_Unit]:
    return [_Unit(each.path, (*_command(build), *each.flags)) for each in build.sources]


def _prerequisites(rule: str) -> list[str]:
    """The files that a Make rule from -MD names."""
    words = re.findall(r"(?:\\.|[^\s\\])+", rule.partition(":")[2])
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]


def _unchanged(record: Path) -> bool:
    try:
        files: dict[str, str] = json.loads(record.read_bytes())
    except (OSError, ValueError):
        return False
    return all(
        Path(name).is_file() and identity.file_digest(Path(name)) == digest
        for name, digest in files.items()
    )


class Compiler:
    def __init__(self, folder: Path, jobs: int | None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._jobs = folder, jobs

    def build(self, builds: Iterable[Build]) -> dict[Build, bytes]:
        """Links every time, since only the driver knows which libraries a link reads."""
        distinct = list(dict.fromkeys(builds))
        units = dict.fromkeys(unit for build in distinct for unit in _units(build))
        stale = [unit for unit in units if not self._is_fresh(unit)]
        list(commands.in_parallel("compiling", self._compile, stale, self._jobs))
        return dict(commands.in_parallel("linking", self._link, distinct, self._jobs))

    def _object(self, unit: _Unit) -> Path:
        on_host = unit.command[0] == "cc"
        compiler = identity.host_compiler() if on_host else identity.cross_compiler()
        return self.folder / f"{unit.source.stem[:40]}-{identity.key_of(compiler, unit)}.o"

    def _is_fresh(self, unit: _Unit) -> bool:
        path = self._object(unit)
        return path.is_file() and _unchanged(path.with_suffix(".json"))

    def _compile(self, unit: _Unit) -> None:
        path = self._object(unit)
        with TemporaryDirectory(prefix="seal-bench-") as scratch:
            output, rule = Path(scratch, "o"), Path(scratch, "d")
            commands.output_of(
                f"compile {unit.source}",
                [*unit.command, "-c", unit.source, "-o", output, "-MD", "-MT", "o", "-MF", rule],
            )
            # Plain assembly has no rule.
            names = _prerequisites(rule.read_text()) if rule.exists() else [str(unit.source)]
            record = {name: identity.file_digest(Path(name)) for name in names}
            path.with_suffix(".json").unlink(missing_ok=True)
            write_output(path, output.read_bytes())
            write_output(path.with_suffix(".json"), json.dumps(record).encode())

    def _link(self, build: Build) -> bytes:
        defer = ["-fseal-defer"] if "-fseal=stream" in build.flags else []
        objects = map(self._object, _units(build))
        with TemporaryDirectory(prefix="seal-bench-") as scratch:
            output = Path(scratch, "program")
            commands.output_of(
                f"link {build.name} for {build.target}",
                [*_command(build), *defer, *objects, "-Wl,--gc-sections", "-lm", "-o", output],
            )
            return output.read_bytes()
