"""Encrypts superblocks with Trivium, after Hiscock, Savry and Goubin, section IV."""

from collections.abc import Callable

import numpy as np

from seal import trivium
from seal.arrays import Addresses, Bytes, Lanes, counting_from
from seal.manifest import IV_SLOT_BYTES, IvScheme

Random = Callable[[int], bytes]


def effective_ivs(scheme: IvScheme, stored: Bytes, addresses: Addresses) -> tuple[Lanes, Lanes]:
    """The low 64 and high 16 bits of each IV, from a row of stored bytes and an address."""
    low = np.ascontiguousarray(stored[:, :8]).view("<u8")[:, 0]
    high = np.ascontiguousarray(stored[:, 8:10]).view("<u2")[:, 0].astype(np.uint64)
    if scheme == IvScheme.INLINE:
        return low, high
    total = low + addresses.astype(np.uint64)
    return total, (high + (total < low)) & 0xFFFF


def draw_slots(scheme: IvScheme, addresses: Addresses, random: Random) -> Bytes:
    """Random contents for the IV slots, such that no two superblocks get the same IV."""
    while True:
        slots = np.frombuffer(random(len(addresses) * IV_SLOT_BYTES), np.uint8).reshape(
            -1, IV_SLOT_BYTES
        )
        low = np.sort(effective_ivs(scheme, slots, addresses)[0])
        if not np.any(low[1:] == low[:-1]):
            return slots


def encrypt(
    code: Bytes,
    offsets: Addresses,
    addresses: Addresses,
    key: bytes,
    scheme: IvScheme,
    stored: Bytes,
) -> Bytes:
    """XORs each superblock with its keystream.

    A superblock starts at an offset into `code`, runs to the next one, and lives at an address.
    `stored` has a row for each superblock's slot or, with `pc`, a single row with the base IV.
    """
    slot = 0 if scheme == IvScheme.PC else IV_SLOT_BYTES
    sizes = np.diff(offsets, append=len(code))
    words = (sizes - slot + 7) // 8
    keystream = trivium.keystreams(key, *effective_ivs(scheme, stored, addresses), words)

    # Instructions are made of halfwords. What a slot picks up here is overwritten below.
    picks = counting_from((np.cumsum(words) - words) * 4 - slot // 2, sizes // 2)
    sealed: Bytes = code ^ keystream.view(np.uint16).take(picks, mode="clip").view(np.uint8)
    if slot:
        sealed[offsets[:, None] + np.arange(slot)] = stored
    return sealed
