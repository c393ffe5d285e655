"""What a sealed file gives away, and what the device makes of a changed one."""

import json
import random
import re
import subprocess

import pytest

from seal.manifest import parse_image
from seal.plain_elf import PlainElf
from seal.sealed_elf import find_image

SCHEMES = "stream", "line"


def windows(contents, size):
    return {contents[at : at + size] for at in range(len(contents) - size + 1)}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_nothing_of_the_program_shows(built, scheme):
    plain, sealed = built.read("plain"), built.read(scheme)
    words = set(re.findall(rb"[ -~]{8,}", plain))
    assert b"secret_function" in words
    assert [word for word in words if word in sealed] == []

    loaded = b"".join(load.contents for load in PlainElf(plain).loads)
    shared = windows(loaded, 16) & windows(sealed, 16)
    assert [window for window in shared if window.count(0) < 12] == []


@pytest.mark.parametrize("scheme", SCHEMES)
def test_two_installs_share_no_keystream(built, scheme):
    built("seal", "install", "plain", "--scheme", scheme, "-o", "again")
    first, second = (parse_image(find_image(built.read(name))).body for name in (scheme, "again"))
    assert len(first) == len(second)
    assert [
        window for window in windows(first, 8) & windows(second, 8) if window.count(0) < 4
    ] == []


@pytest.mark.parametrize("scheme", SCHEMES)
def test_it_is_an_elf_that_tools_accept(built, scheme):
    result = subprocess.run(
        ["llvm-readelf-22", "--all", scheme], cwd=built.folder, capture_output=True, check=True
    )
    assert result.stderr == b""
    subprocess.run(["llvm-strip-22", scheme, "-o", "stripped"], cwd=built.folder, check=True)
    assert "112648" in built("seal", "run", "stripped").stdout

    facts = json.loads(built("seal", "inspect", "--json", scheme).stdout)
    (text,) = PlainElf(built.read("plain")).executable
    assert (facts["scheme"], facts["total_bytes"]) == (scheme, len(built.read(scheme)))
    assert facts["code_bytes"] == text.end - text.address
    assert facts["code_signature_bytes"] == -(-facts["code_bytes"] // 64) * 8


def refused(built, *arguments):
    line = built.fails("run", "--stats", "stats.json", *arguments, status=126)
    assert json.loads(built.read("stats.json"))["instructions"] == 0
    return line


def test_a_changed_byte_is_refused(built):
    """The model's own tests change every byte of a small image; this samples a real one."""
    file = built.read("stream")
    image = file.index(b"SEALIMG")
    entry_point = 24
    for place in [
        entry_point,
        *range(image, image + 400, 61),
        *random.Random(1).sample(range(image, len(file)), 4),
        -1,
    ]:
        changed = bytearray(file)
        changed[place] ^= 0x10
        built.write("changed", changed)
        refused(built, "changed")
        built.fails("verify", "changed")


@pytest.mark.parametrize(
    ("key", "cause"),
    [("device.key", "another device key"), ("vendor.pub", "vendor key did not sign")],
)
def test_other_keys_are_refused(built, tmp_path, key, cause):
    built("seal", "keygen", tmp_path)
    for name in {"device.key", "vendor.pub"} - {key}:
        (tmp_path / name).write_bytes(built.read(f"keys/{name}"))
    assert cause in refused(built, "--keys", tmp_path, "stream")


def test_each_command_needs_only_its_own_keys(built, tmp_path):
    for names, command in [
        (["vendor.key", "device.pub"], ["install", "plain", "-o", "minimal"]),
        (["vendor.pub"], ["verify", "minimal"]),
        (["vendor.pub", "device.key"], ["run", "minimal"]),
    ]:
        folder = tmp_path / command[0]
        folder.mkdir()
        for name in names:  # as Windows saves them
            (folder / name).write_bytes(
                b"\xef\xbb\xbf" + built.read(f"keys/{name}").replace(b"\n", b"\r\n")
            )
        built("seal", command[0], "--keys", folder, *command[1:])
