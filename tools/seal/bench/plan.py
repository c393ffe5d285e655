"""Decides what to build and run: each case is a sealed run and its baseline."""

from argparse import Namespace
from functools import cache
from typing import NamedTuple

from seal.bench import identity, sweep, training
from seal.bench.compiler import Build, Compiler
from seal.bench.designs import Design
from seal.bench.program import Program


class Run(NamedTuple):
    program: Program
    plain: bytes
    install: tuple[str, ...]  # options of `seal install`; none for a baseline
    setup: sweep.Setup
    max_cycles: int


class Case(NamedTuple):
    program: Program
    design: Design
    target: str
    point: sweep.Point
    sealed: Run
    baseline: Run


_digest = cache(identity.digest)


@cache
def key_of(run: Run) -> str:
    """Covers all that the counts depend on. The keys of the cryptography are not among that."""
    return identity.key_of(
        identity.signer_and_emulator(),
        _digest(run.plain),
        run.install,
        sweep.machine_key(run.setup, bool(run.install)),
        run.max_cycles,
        run.program.arguments,
        _digest(run.program.stdin),
        [(name, _digest(contents)) for name, contents in run.program.files],
    )


def suits(design: Design, program: Program) -> bool:
    """A linked program cannot be compiled again, and only the suite has inputs for training."""
    if design.profile and program.kind == "user":
        return False
    if not program.linked:
        return True
    return not design.flags and design.scheme in ("line", program.linked.scheme)


def cases(
    programs: list[Program],
    designs: list[Design],
    targets: list[str],
    axes: sweep.Axes,
    compiler: Compiler,
    options: Namespace,
) -> list[Case]:
    def build(program: Program, target: str, flags: tuple[str, ...]) -> Build:
        flags = f"-O{options.level}", *options.cflag, *flags
        return Build(program.name, program.sources, target, flags)

    trained = [program.name for program in programs if any(each.profile for each in designs)]
    profiles = training.profiles(trained, targets, compiler, build, options.jobs)

    def builds(program: Program, design: Design, target: str) -> tuple[Build, Build]:
        """The one to seal, and its baseline."""
        if not design.profile:
            return build(program, target, design.compiler_flags), build(program, target, ())
        # With the design's tuning, the baseline inlines the same calls.
        profile = f"-fseal-profile={profiles[program.name, target]}"
        return build(program, target, (profile, *design.compiler_flags)), build(
            program, target, (profile, *design.flags)
        )

    built = compiler.build(
        each
        for program in programs
        if not program.linked
        for target in targets
        for design in designs
        for each in builds(program, design, target)
    )

    def case(program: Program, design: Design, target: str, point: sweep.Point) -> Case:
        setup, limit = sweep.setup_of(design, options.set, point), options.max_cycles
        install = "--scheme", design.scheme, *design.install
        to_seal, plain = (
            program.linked.file if program.linked else built[each]
            for each in builds(program, design, target)
        )
        sealed = Run(program, to_seal, install, setup, limit)
        baseline = Run(program, plain, (), setup.unprotected(), limit)
        return Case(program, design, target, point, sealed, baseline)

    return [
        case(program, design, target, point)
        for target in targets
        for point in sweep.points(axes)
        for design in designs
        for program in programs
    ]
