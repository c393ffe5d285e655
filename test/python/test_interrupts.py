"""Ctrl-C, a kill and a full disk leave no emulator, no partial file, and the old output whole."""

import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import ROOT

WAITS = b'#include <stdio.h>\nint main(void) { puts("ready"); return getchar(); }'
SPINS = b"int main(void) { for (volatile unsigned n = 0; n < 30000000; n++); }"
# `seal`, with a signal at the worst moment: when the new file is written, but not yet in place.
SIGNALLED = f"""
import os, pathlib, sys
sys.path.insert(0, {str(ROOT / "tools")!r})
from seal import cli
number = int(sys.argv.pop(1))
pathlib.Path.replace = lambda *_: os.kill(os.getpid(), number)
sys.exit(cli.main())
"""


def take_interrupts():
    """A background job inherits that they are ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").write_bytes(b"the old output")
    yield tmp_path / "old"
    assert (tmp_path / "old").read_bytes() == b"the old output"


def start(tools, *arguments, **options):
    command = tools.command("seal", arguments[0], "--keys=keys", *arguments[1:])
    return subprocess.Popen(command, cwd=tools.folder, preexec_fn=take_interrupts, **options)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_emulator_outlives_a_run(small, stop, old):
    small.write("waits.c", WAITS)
    small("sealcc", "-fseal=line", "waits.c", "-o", "waits")
    arguments = "run", "--stats=stopped.json", f"--trace={old}", "waits"
    with start(small, *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"ready\n"
        run.send_signal(stop)
        assert run.stdout.read() == b""  # which ends only when the emulator has
        assert run.wait() == (-stop if stop == signal.SIGKILL else 128 + stop)
    if stop != signal.SIGKILL:
        assert b'"outcome": "interrupted"' in small.read("stopped.json")
        assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("by_a_thread", [False, True], ids=["first run", "later runs"])
def test_no_emulator_outlives_a_campaign(small, old, by_a_thread, monkeypatch):
    small.write("spins.c", SPINS)
    small("sealcc", "-O1", "-fseal=line", "spins.c", "-o", "spins")
    monkeypatch.setenv("TMPDIR", str(old.parent))
    with start(small, "campaign", f"--json={old}", "spins", stderr=subprocess.PIPE) as campaign:
        emulators = []
        while not emulators:
            assert campaign.poll() is None
            time.sleep(0.01)
            for task in Path(f"/proc/{campaign.pid}/task").iterdir():
                if (task.name != str(campaign.pid)) == by_a_thread:
                    emulators += (task / "children").read_text().split()
        campaign.send_signal(signal.SIGINT)
        assert (campaign.stderr.read(), campaign.wait()) == (b"", 130)
    assert not any(Path("/proc", each).exists() for each in emulators)
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_during_install(small, old, stop):
    arguments = str(int(stop)), "install", "plain", "--keys=keys", "-o", old
    result = subprocess.run(
        [sys.executable, "-c", SIGNALLED, *arguments], cwd=small.folder, preexec_fn=take_interrupts
    )
    assert result.returncode == (-stop if stop == signal.SIGKILL else 128 + stop)
    assert stop == signal.SIGKILL or list(old.parent.iterdir()) == [old]


def test_a_full_disk(small, old):
    def leave_room_for(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    assert "No space left" in small.fails("install", "plain", "-o", "/dev/full")
    for size, arguments in (1000, ["install", "plain", "-o", old]), (115, ["keygen", old.parent]):
        result = small("seal", *arguments, preexec_fn=leave_room_for(size), status=1)
        assert "cannot write" in result.stderr
        assert list(old.parent.iterdir()) == [old]
