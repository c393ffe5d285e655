"""Encrypts superblocks with Trivium, after Hiscock, Savry and Goubin, section IV."""

from collections.abc import Callable

import numpy as np

from seal import trivium
from seal.arrays import Addresses, Bytes, Lanes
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
    sizes = np.diff(offsets, append=len(code)) - slot
    words = (sizes + 7) // 8
    keystream = trivium.keystreams(key, *effective_ivs(scheme, stored, addresses), words)

    # Instructions are made of halfwords, so up to three of a superblock's last word go unused.
    used = np.ones((len(keystream), 4), np.bool_)
    last_words, spare = np.cumsum(words) - 1, -sizes % 8 // 2
    for count in 1, 2, 3:
        used[last_words[spare >= count], -count] = False
    pads = keystream.view(np.uint16)[used.ravel()]
    if not slot:
        return code ^ pads.view(np.uint8)
    sealed = code.copy().view(np.uint16)
    slots = offsets[:, None] // 2 + np.arange(slot // 2)
    instructions = np.ones(len(sealed), np.bool_)
    instructions[slots] = False
    sealed[instructions] ^= pads
    sealed[slots] = stored.view(np.uint16)
    return sealed.view(np.uint8)
