"""Bad input gets one clear line, and nothing is lost."""

import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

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
    assert "not sealed" in built.fails("inspect", "plain")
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


def take_interrupts():
    """A background job inherits that they are ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_emulator_outlives_seal(built, stop):
    built.write(
        "waits.c", b'#include <stdio.h>\nint main(void) { puts("ready"); return getchar(); }'
    )
    built("sealcc", "-fseal=line", "waits.c", "-o", "waits")
    command = built.command("seal", "run", "--keys", "keys", "--stats", "stopped.json", "waits")
    with subprocess.Popen(
        command,
        cwd=built.folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=take_interrupts,
    ) as run:
        assert run.stdout.readline() == b"ready\n"
        run.send_signal(stop)
        assert run.stdout.read() == b""  # which ends only when the emulator has
        assert run.wait() == (130 if stop == signal.SIGINT else -stop)
    if stop == signal.SIGINT:
        assert b'"outcome": "interrupted"' in built.read("stopped.json")
