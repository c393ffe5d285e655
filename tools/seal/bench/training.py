"""Makes a profile by running a program's plain build on its training inputs."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from seal.bench import commands, identity, workloads
from seal.bench.compiler import Build, Compiler
from seal.bench.program import Program
from seal.errors import SealError
from seal.files import write_output


def _train(program: Program, plain: bytes, folder: Path) -> Path:
    """The file is named after its contents, so objects built with it can be kept."""
    with TemporaryDirectory(prefix="seal-bench-") as name:
        scratch = Path(name)
        (scratch / "program").write_bytes(plain)
        output = commands.output_of(
            f"train {program.name}",
            [
                identity.SEAL,
                "run",
                "--unprotected",
                "--profile=profile",
                "program",
                *program.arguments,
            ],
            scratch,
            program.stdin,
        )
        if identity.digest(output) != program.expected:
            raise SealError(f"{program.name} gave the wrong output for its training input")
        profile = (scratch / "profile").read_bytes()
    path = folder / f"{program.name}-{identity.digest(profile)[:32]}.profile"
    write_output(path, profile)
    return path


def profiles(
    names: list[str],
    targets: list[str],
    compiler: Compiler,
    build: Callable[[Program, str, tuple[str, ...]], Build],
    jobs: int | None,
) -> dict[tuple[str, str], Path]:
    """For each of these workloads and each target."""
    programs = workloads.load(names, compiler, training=True)
    builds = {build(program, target, ()): program for program in programs for target in targets}
    built = compiler.build(builds)
    trained = commands.in_parallel(
        "training", lambda each: _train(builds[each], built[each], compiler.folder), builds, jobs
    )
    return {(each.name, each.target): path for each, path in trained}
