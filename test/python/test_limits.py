"""Input past a stated limit is refused by name, under caps on memory and processor time."""

import resource
import struct

import pytest

from seal.sealed_elf import HEADER, LOAD, find_image


def caps():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def refusal(tools, *arguments, status=1):
    (line,) = tools("seal", *arguments, status=status, preexec_fn=caps).stderr.splitlines()
    return line


def test_a_file_over_a_gibibyte(small):
    with (small.folder / "huge").open("wb") as file:
        file.truncate((1 << 30) + 1)
    for *command, status in ("install", "-oout", 1), ("verify", 1), ("inspect", 1), ("run", 125):
        assert "the limit of 1073741824 bytes" in refusal(small, *command, "huge", status=status)


@pytest.mark.parametrize(
    ("count", "size", "limit"), [(4097, 16, "4096"), (4096, 1 << 20, "268435456")]
)
def test_segments_that_share_their_bytes(small, count, size, limit):
    plain = small.read("plain").ljust(size, b"\0")
    fields = list(HEADER.unpack_from(plain))
    fields[5], fields[10] = len(plain), count
    table = b"".join(
        struct.pack("<8I", LOAD, 0, *[n * size] * 2, size, size, 4, 1) for n in range(count)
    )
    small.write("many", HEADER.pack(*fields) + plain[HEADER.size :] + table)
    assert f"the limit is {limit}" in refusal(small, "install", "many", "-oout")
    assert "the limits are" in refusal(small, "run", "--unprotected", "many", status=126)


def test_a_manifest_that_claims_four_billion_segments(small):
    file = small.read("stream")
    count = file.index(find_image(file)) + 24
    small.write("claims", file[:count] + b"\xff" * 4 + file[count + 4 :])
    assert "damaged" in refusal(small, "inspect", "claims")
    assert "too many segments" in refusal(small, "run", "claims", status=126)


@pytest.mark.parametrize("cache", ["icache", "dcache", "l2"])
def test_a_cache_over_64_mebibytes(small, cache):
    line = refusal(small, "run", f"--set={cache}.size=128M", "stream", status=125)
    assert "from 0 to 67108864" in line


def test_too_many_regions(small):
    small.write("many.toml", b"".join(b"regions.r%d.size = 4096\n" % n for n in range(300)))
    assert "the limit is 256" in refusal(small, "run", "--machine=many.toml", "stream", status=125)
