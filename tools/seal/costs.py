"""What a machine charges `stream` code for, as far as the compiler weighs it."""

from typing import NamedTuple

from seal.errors import SealError
from seal.machine import Machine

_WARM_UP_ROUNDS = 1152


class Costs(NamedTuple):
    restart_cycles: int  # of a taken transfer
    icache_bytes: int  # 0 if longer code is no slower


def costs_of(machine: Machine) -> Costs:
    bits = int(machine["cipher.bits_per_cycle"])
    if bits <= 0:
        raise SealError(f"cipher.bits_per_cycle is {bits}, but must be positive")
    return Costs(-(-_WARM_UP_ROUNDS // bits), int(machine["icache.size"]))
