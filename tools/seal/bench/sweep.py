"""Turns `--sweep` into points, and a design at a point into a machine."""

import itertools
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from seal import machine
from seal.bench import identity
from seal.bench.designs import PROTECTION_KEYS, Design
from seal.errors import SealError
from seal.files import read_input

Axes = dict[str, list[str]]
Point = tuple[tuple[str, str], ...]


class Setup(NamedTuple):
    preset: str
    assignments: tuple[str, ...]

    def unprotected(self) -> "Setup":
        kept = (each for each in self.assignments if not each.startswith(PROTECTION_KEYS))
        return Setup(self.preset, tuple(kept))


@cache
def machine_key(setup: Setup, protected: bool) -> str:
    """The same for any two setups on which a program must count the same."""
    resolved = machine.resolve(setup.preset, list(setup.assignments))
    if plugin := resolved["data.plugin"]:
        resolved["data.plugin"] = identity.digest(read_input(Path(str(plugin))))
    keys = resolved.items()
    return identity.key_of(
        {key: value for key, value in keys if protected or not key.startswith(PROTECTION_KEYS)}
    )


def parse(sweeps: list[str], assignments: list[str], base: str) -> Axes:
    """Checks the keys against the machine `base`."""
    machine.resolve(base, assignments)
    fixed = {each.partition("=")[0].strip() for each in assignments}
    axes: Axes = {}
    for text in sweeps:
        key, _, listed = (part.strip() for part in text.partition("="))
        values = [value.strip() for value in listed.split(",")]
        if not all(values):
            raise SealError(f"--sweep {text}: write KEY=A,B")
        if key in axes or key in fixed:
            raise SealError(f"--sweep {text}: {key} is already swept or set")
        try:
            machines = {machine_key(Setup(base, (f"{key}={each}",)), True) for each in values}
        except SealError as error:
            raise SealError(str(error).replace("--set", "--sweep", 1)) from error
        if len(machines) < len(values):
            raise SealError(f"--sweep {text}: two of the values are the same")
        axes[key] = values
    return axes


def points(axes: Axes) -> list[Point]:
    return [tuple(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def label(point: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{key}={value}" for key, value in point)


def setup_of(design: Design, assignments: list[str], point: Point) -> Setup:
    """The user's keys come last, and so win."""
    swept = (f"{key}={value}" for key, value in point)
    return Setup(design.machine, (*design.assignments, *map(str.strip, assignments), *swept))
