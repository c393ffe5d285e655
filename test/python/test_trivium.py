import os
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seal import stream, trivium
from seal.manifest import IvScheme


def keystreams(key, ivs, words):
    stored = np.frombuffer(b"".join(ivs), np.uint8).reshape(len(ivs), -1)
    lanes = stream.effective_ivs(IvScheme.INLINE, stored, np.zeros(len(ivs), np.int64))
    return trivium.keystreams(key, *lanes, np.array(words)).tobytes()


def bit_by_bit(key, iv, size):
    """The cipher as its specification gives it, with s[1] to s[288]."""

    def bits(value):
        return [int(bit) for bit in f"{int.from_bytes(value, 'little'):080b}"]

    s = [None, *bits(key), *[0] * 13, *bits(iv), *[0] * 112, 1, 1, 1]
    output = []
    for _ in range(1152 + 8 * size):
        t1, t2, t3 = s[66] ^ s[93], s[162] ^ s[177], s[243] ^ s[288]
        output.append(t1 ^ t2 ^ t3)
        t1 ^= s[91] & s[92] ^ s[171]
        t2 ^= s[175] & s[176] ^ s[264]
        t3 ^= s[286] & s[287] ^ s[69]
        s = [None, t3, *s[1:93], t1, *s[94:177], t2, *s[178:288]]
    return np.packbits(output[1152:], bitorder="little").tobytes()


@pytest.mark.skipif("SEAL_TRIVIUM_VECTORS" not in os.environ, reason="needs the eSTREAM vectors")
@pytest.mark.parametrize("lanes", [1, 16], ids=["integers", "arrays"])
def test_estream_vectors(lanes):
    vectors = Path(os.environ["SEAL_TRIVIUM_VECTORS"]).read_text().split("vector#")[1:]
    assert len(vectors) == 84
    for vector in vectors:
        key, iv = (
            bytes.fromhex(re.search(rf"{name} = (\w+)", vector)[1]) for name in ("key", "IV")
        )
        parts = re.findall(r"stream\[(\d+)\.\.(\d+)\] = ((?:[0-9A-F]{32}\s+){4})", vector)
        assert len(parts) == 4
        output = keystreams(key, [iv] * lanes, [(int(parts[-1][1]) + 1) // 8] * lanes)
        for first, last, expected in parts:
            assert output[int(first) : int(last) + 1] == bytes.fromhex(expected)


ten_bytes = st.binary(min_size=10, max_size=10)


@settings(max_examples=10, derandomize=True, deadline=None, database=None)
@given(ten_bytes, st.lists(st.tuples(ten_bytes, st.integers(1, 6)), min_size=14, max_size=20))
def test_lanes_of_different_lengths_match_the_specification(key, lanes):
    ivs, words = zip(*lanes, strict=True)
    assert keystreams(key, ivs, words) == b"".join(
        bit_by_bit(key, iv, 8 * count) for iv, count in lanes
    )


@pytest.mark.parametrize("scheme", IvScheme)
def test_only_an_inline_iv_lets_a_superblock_move(scheme):
    code = np.arange(64, dtype=np.uint8)
    stored = np.frombuffer(bytes(range(100, 112)), np.uint8).reshape(1, -1)

    def cipher(contents, address):
        return stream.encrypt(
            contents, np.array([0]), np.array([address]), bytes(range(10)), scheme, stored
        )

    sealed = cipher(code, 0x1000)
    assert not np.array_equal(sealed[12:], code[12:])
    assert np.array_equal(cipher(sealed, 0x1000)[12:], code[12:])
    assert np.array_equal(cipher(sealed, 0x2000)[12:], code[12:]) == (scheme == IvScheme.INLINE)


def test_an_address_carries_into_the_top_of_the_iv():
    stored = np.frombuffer(b"\xff" * 8 + b"\x01\x00", np.uint8).reshape(1, -1)
    low, high = stream.effective_ivs(IvScheme.PC, stored, np.array([0, 4]))
    assert (low.tolist(), high.tolist()) == ([2**64 - 1, 3], [1, 2])


def test_slots_are_drawn_again_until_all_ivs_differ():
    # The second slot is 16 less than the first, and lies 16 bytes further on.
    clash = (32).to_bytes(12, "little") + (16).to_bytes(12, "little")
    draws = iter([clash, bytes(range(24))])
    slots = stream.draw_slots(IvScheme.MIXED, np.array([0, 16]), lambda _: next(draws))
    assert slots.tobytes() == bytes(range(24))
