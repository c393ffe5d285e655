"""What a machine charges `stream` code for, as far as the compiler weighs it."""

from typing import NamedTuple

from seal.errors import SealError
from seal.machine import Machine

_WARM_UP_ROUNDS = 1152


class Costs(NamedTuple):
    restart_cycles: int  # of a taken transfer
    icache_bytes: int  # 0 if longer code is no slower


def costs_of(machine: Machine) -> Costs:
    """Engines that look ahead share the wait between them, as a rough rule."""
    rounds_per_cycle = 1
    for key in "cipher.bits_per_cycle", "cipher.clock", "cipher.engines":
        if int(machine[key]) <= 0:
            raise SealError(f"{key} is {machine[key]}, but must be positive")
        rounds_per_cycle *= int(machine[key])
    return Costs(max(_WARM_UP_ROUNDS // rounds_per_cycle, 1), int(machine["icache.size"]))
