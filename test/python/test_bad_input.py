"""Bad input gets one clear line, and nothing is lost."""

import os
import stat
import struct
import sys
from pathlib import Path

import pytest

from seal.commands import SUMMARIES
from seal.sealed_elf import LOAD, program_headers

COMMANDS = [("install", "-o", "out"), ("verify",), ("inspect",), ("run",)]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_files_that_are_no_program(built, command):
    whole = built.read("plain" if command[0] == "install" else "stream")
    for contents, cause in [
        (b"", "not an ELF file"),
        (b"#!/bin/sh\n", "not an ELF file"),
        (whole[:30], "cut short"),
        (whole[: len(whole) // 2], "cut short"),
        (Path(sys.executable).read_bytes()[:4096], "another processor"),
    ]:
        built.write("bad", contents)
        line = built.fails(*command, "bad", status=126 if command == ("run",) else 1)
        assert "bad: " in line
        assert cause in line
    for name in "missing", "keys":
        assert f"cannot read {name}" in built.fails(
            *command, name, status=125 if command == ("run",) else 1
        )
    assert not (built.folder / "out").exists()


def test_sealed_and_plain_are_told_apart(built):
    assert "already sealed" in built.fails("install", "stream", "-o", "out")
    assert "not sealed" in built.fails("verify", "plain")
    assert built("seal", "inspect", "plain").stdout.startswith("a plain ELF")
    assert "invalid choice" in built.fails(
        "install", "plain", "-o", "out", "--scheme", "other", status=2
    )


def test_keys_and_inputs_are_never_overwritten(built):
    before = {
        name: built.read(name) for name in ("plain", "stream", "keys/vendor.key", "keys/device.pub")
    }
    assert "never overwritten" in built.fails("keygen", "keys")
    assert "is an input" in built.fails("install", "plain", "-o", "./plain")
    assert "is a key" in built.fails("install", "plain", "-o", "keys/vendor.key")
    assert "is a key" in built.fails("run", "--stats", "keys/device.pub", "stream", status=125)
    assert "is an input" in built.fails("run", "--stats", "stream", "stream", status=125)
    assert "--max-size" in built.fails("install", "plain", "-o", "stream", "--max-size", "1K")
    assert before == {name: built.read(name) for name in before}


def test_private_keys_are_private(built):
    for name in "vendor.key", "device.key":
        assert stat.S_IMODE((built.folder / "keys" / name).stat().st_mode) == 0o600


def test_a_key_of_the_wrong_kind_is_named(built, tmp_path):
    (tmp_path / "vendor.pub").write_bytes(built.read("keys/device.pub"))
    assert "vendor.pub does not hold an Ed25519 public key" in built.fails(
        "verify", "--keys", tmp_path, "stream"
    )


def test_segments_stored_at_one_address_are_refused(small):
    plain = small.read("plain")
    code, *_, data = (each for each in program_headers(plain) if each[0] == LOAD and each[4])
    moved = struct.pack("<8I", *data[:3], code[3], *data[4:])
    small.write("overlaps", plain.replace(struct.pack("<8I", *data), moved))
    assert f"both stored at {code[3]:#010x}" in small.fails("install", "overlaps", "-o", "out")


def test_names_stay_text(small):
    name = os.fsdecode(b"-a,b=c $(d) \xc3\xa9\xff")
    small.write(name, small.read("stream"))
    outputs = [f"--{option}={name}.{option}" for option in ("trace", "dump-memory", "stats")]
    assert "112648" in small("seal", "run", *outputs, "--", name).stdout
    assert small.read(f"{name}.trace").startswith(b"cycle,")
    assert (small.folder / f"{name}.dump-memory").exists()
    assert "-a,b=c $(d) é" in small("seal", "verify", "--", name).stdout


def test_every_command_has_help_with_an_example(small):
    for name in SUMMARIES:
        examples = small("seal", name, "--help").stdout.partition("\nexample")[2]
        assert f"seal {name}" in examples
