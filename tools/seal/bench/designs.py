"""Reads designs.toml: the ways to protect a program that are compared."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from seal.errors import SealError

# The machine keys that an unprotected run never reads.
PROTECTION_KEYS = (
    "code.",
    "data.",
    "cipher.",
    "aes.",
    "gcm.",
    "bus.waits_for_verification",
    "hash.",
    "tree.",
    "rogers.",
    "mtree.",
    "chtree.",
    "peice.",
    "secbus.",
)
GROUPS = {
    "main": "On one machine",
    "mechanisms": "What each part of our design gives",
    "presets": "Each on its paper's machine",
    "own": "On your machines",
}


class Design(NamedTuple):
    name: str
    group: str
    description: str
    scheme: str
    machine: str
    flags: tuple[str, ...]
    install: tuple[str, ...]
    assignments: tuple[str, ...]
    profile: bool = False  # for its baseline too

    @property
    def compiler_flags(self) -> tuple[str, ...]:
        """`line` changes no code, so it seals the baseline's own file."""
        return ("-fseal=stream", *self.flags) if self.scheme == "stream" else self.flags


def _check(design: Design) -> None:
    if design.group not in GROUPS:
        raise SealError(f"design {design.name}: group must be one of {', '.join(GROUPS)}")
    fair = design.machine == "default" and all(
        each.startswith((*PROTECTION_KEYS, "icache.fill=")) for each in design.assignments
    )
    if design.group == "main" and not fair:
        raise SealError(
            f"design {design.name}: the main group may change only protection keys of `default`"
        )


def of_machine_file(path: str, scheme: str) -> Design:
    return Design(
        Path(path).stem,
        "own",
        f"{path}, with {scheme}",
        scheme,
        str(Path(path).absolute()),
        (),
        (),
        (),
    )


def load() -> dict[str, Design]:
    table = tomllib.loads(Path(__file__).with_name("designs.toml").read_text("utf-8"))
    designs = {
        name: Design(
            name,
            fields["group"],
            fields["description"],
            fields["scheme"],
            fields["machine"],
            tuple(fields.get("flags", [])),
            tuple(fields.get("install", [])),
            tuple(f"{key}={value}" for key, value in fields.get("set", {}).items()),
            fields.get("profile", False),
        )
        for name, fields in table.items()
    }
    for design in designs.values():
        _check(design)
    return designs
