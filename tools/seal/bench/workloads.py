"""The suite: fetches its sources, and takes its inputs and expected outputs from host builds."""

import os
import tomllib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from seal.bench import commands, identity
from seal.bench.compiler import HOST, Build, Compiler, Source
from seal.bench.program import Program
from seal.errors import SealError
from seal.files import read_input, write_new, write_output

_FOLDER = identity.CHECKOUT / "bench/workloads"
_TRAINING_SEED = "-DSEED=0x7ea1ed01"


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(read_input(_FOLDER / "workloads.toml").decode())


def names() -> list[str]:
    return list(_table()["workloads"])


def cache_folder() -> Path:
    """Beside the sources that scripts/fetch-source keeps."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("SEAL_CACHE") or caches / "sealcc").absolute() / "bench"


@cache
def _package(name: str) -> tuple[Source, ...]:
    package = _table()["packages"][name]
    fetch: commands.Command = [identity.CHECKOUT / "scripts/fetch-source", name]
    tree = Path(os.fsdecode(commands.output_of(f"fetch the source of {name}", fetch).rstrip()))
    includes = [_FOLDER / package["config"]] if "config" in package else []
    includes += [tree / folder for folder in package.get("include", [])]
    flags = (
        *package.get("flags", []),
        *(f"-I{folder}" for folder in includes),
        f"-ffile-prefix-map={tree}=.",  # or counts would depend on where the tree is
        "-ffunction-sections",
        "-fdata-sections",
    )
    paths: list[Path] = []
    for pattern in package["sources"]:
        if not (found := sorted(tree.glob(pattern))):
            raise SealError(f"{tree} has no {pattern}; is it another version of {name}?")
        paths += found
    return tuple(Source(path, flags) for path in paths)


def _sources(workload: dict[str, Any], driver: str | None, training: bool) -> tuple[Source, ...]:
    library = _package(workload["package"]) if "package" in workload else ()
    flags = (*(library[0].flags if library else ()), *workload.get("flags", []))
    seed = (_TRAINING_SEED,) if training else ()
    return (Source(_FOLDER / driver, (*flags, *seed)), *library) if driver else library


def _host_output(folder: Path, name: str, file: bytes, arguments: list[str], stdin: bytes) -> bytes:
    key = identity.key_of(identity.digest(file), arguments, identity.digest(stdin))
    kept = folder / f"{name}-{key}.out"
    if not kept.is_file():
        with TemporaryDirectory(prefix="seal-bench-") as scratch:
            executable = Path(scratch, "program")
            write_new(executable, file, 0o700)
            output = commands.output_of(
                f"run {name} on the host", [executable, *arguments], Path(scratch), stdin
            )
        write_output(kept, output)
    return read_input(kept)


def load(chosen: list[str], compiler: Compiler, training: bool = False) -> list[Program]:
    """For training, each is the same code with other inputs."""
    workloads = {name: _table()["workloads"][name] for name in chosen}

    def on_host(name: str, driver: str | None) -> Build:
        return Build(name, _sources(workloads[name], driver, training), HOST, ("-O1",))

    references = {name: on_host(name, each.get("driver")) for name, each in workloads.items()}
    generators = {
        name: on_host(name, each["input"])
        for name, each in workloads.items()
        if each.get("input", "").endswith(".c")
    }
    built = compiler.build([*references.values(), *generators.values()])
    programs = []
    for name, workload in workloads.items():
        if name in generators:
            stdin = _host_output(compiler.folder, name, built[generators[name]], [], b"")
        elif training and "training_input" in workload:
            stdin = read_input(_FOLDER / workload["training_input"])
        else:
            stdin = read_input(_FOLDER / workload["input"]) if "input" in workload else b""
        arguments = workload.get("arguments", [])
        output = _host_output(compiler.folder, name, built[references[name]], arguments, stdin)
        programs.append(
            Program(
                name,
                workload["kind"],
                references[name].sources,
                arguments=tuple(arguments),
                stdin=stdin,
                expected=identity.digest(output),
            )
        )
    return programs
