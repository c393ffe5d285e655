"""Trivium (De Cannière and Preneel), 64 rounds at a step, for many IVs at once."""

from typing import Any

import numpy as np

from seal.arrays import Addresses, Lanes

KEY_BYTES = 10

_WARM_UP_STEPS = 1152 // 64
_WORD = (1 << 64) - 1
# Below this, NumPy's cost per call outweighs its speed per lane.
_FEW_LANES = 12
# Above this, the state outgrows the host's cache.
_MOST_LANES = 12288

# An int, or an array with a lane for each IV. NumPy's stubs lose the type in a shift by an int.
Word = Any


class _State:
    """Three registers of two words. A register's first cell is the top bit of its high word."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words

    def _cell(self, register: int, number: int) -> Word:
        low, high = self.words[2 * register : 2 * register + 2]
        cell = low >> (128 - number)
        cell |= high << (number - 64)
        return cell

    def step(self) -> Word:
        cell = self._cell
        from_a = cell(0, 66) ^ cell(0, 93)
        from_b = cell(1, 69) ^ cell(1, 84)
        from_c = cell(2, 66) ^ cell(2, 111)
        into_b = from_a ^ (cell(0, 91) & cell(0, 92)) ^ cell(1, 78)
        into_c = from_b ^ (cell(1, 82) & cell(1, 83)) ^ cell(2, 87)
        into_a = from_c ^ (cell(2, 109) & cell(2, 110)) ^ cell(0, 69)
        _, high_a, _, high_b, _, high_c = self.words
        self.words = [high_a, into_a, high_b, into_b, high_c, into_c]
        if isinstance(into_a, int):  # lanes drop their excess bits by themselves
            self.words = [word & _WORD for word in self.words]
        return from_a ^ from_b ^ from_c


def _warmed_up(key: bytes, iv_low: Lanes, iv_high: Lanes) -> _State:
    number = int.from_bytes(key[:KEY_BYTES], "little")

    def same(value: int) -> Lanes:
        return np.full(len(iv_low), value & _WORD, np.uint64)

    first = [same(number << 48), same(number >> 16), iv_low << 48, iv_high << 48 | iv_low >> 16]
    state = _State([*first, same(7 << (128 - 111)), same(0)])
    for _ in range(_WARM_UP_STEPS):
        state.step()
    return state


def _generate(state: _State, output: Lanes, places: Addresses, lengths: Addresses) -> None:
    """The lengths descend, so that the lanes still at work come first."""
    ends = -lengths
    done = 0
    while (lanes := int(ends.searchsorted(-done))) >= _FEW_LANES:
        state.words = [word[:lanes] for word in state.words]
        output[places[:lanes] + done] = state.step()
        done += 1
    for lane in range(lanes):
        alone = _State([int(word[lane]) for word in state.words])
        rest = output[places[lane] + done : places[lane] + lengths[lane]]
        rest[:] = np.fromiter((alone.step() & _WORD for _ in range(len(rest))), np.uint64)


def keystreams(key: bytes, iv_low: Lanes, iv_high: Lanes, lengths: Addresses) -> Lanes:
    """For each IV in turn, `lengths` words of keystream, little-endian.

    Key and IV are 80-bit little-endian integers whose top bits are K1 and IV1. An IV comes as
    its low 64 and its high 16 bits.
    """
    output = np.empty(int(lengths.sum()), np.uint64)
    places = np.cumsum(lengths) - lengths
    longest_first = np.argsort(-lengths)
    for first in range(0, len(lengths), _MOST_LANES):
        lanes = longest_first[first : first + _MOST_LANES]
        _generate(
            _warmed_up(key, iv_low[lanes], iv_high[lanes]), output, places[lanes], lengths[lanes]
        )
    return output
