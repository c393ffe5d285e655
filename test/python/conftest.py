import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = """
#include <stdio.h>
const char constant_text[] = "a constant that must stay secret";
char variable_text[] = "an initial value that must stay secret";
int secret_function(int value) { return value * 7919 + 104729; }
int main(int argc, char **argv) {
  printf("%s, %s, %d\\n", constant_text, variable_text, secret_function(argc));
  return 0;
}
"""


class Tools:
    """The built commands, run in one folder with its own keys."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, tool, *arguments, status=0, variables=None, **options):
        result = subprocess.run(
            self.command(tool, *arguments),
            cwd=self.folder,
            env=os.environ | {"SEAL_KEYS": "keys", "SEAL_PASSPHRASE": ""} | (variables or {}),
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            **options,
        )
        assert status in (None, result.returncode), result.stderr
        return result

    def command(self, tool, *arguments):
        return [ROOT / "build/bin" / tool, *arguments]

    def read(self, name):
        return (self.folder / name).read_bytes()

    def write(self, name, contents):
        (self.folder / name).write_bytes(contents)

    def fails(self, *arguments, status=1):
        """The one line that `seal` has to say."""
        result = self("seal", *arguments, status=status)
        assert result.stdout == ""
        (line,) = result.stderr.splitlines()
        assert line.startswith("seal: error: ")
        return line


def build(target, tmp_path_factory):
    """A folder with keys, `plain`, and the same program sealed as `stream` and as `line`."""
    tools = Tools(tmp_path_factory.mktemp(target))
    tools("seal", "keygen", "keys")
    tools.write("program.c", PROGRAM.encode())
    flags = f"--target={target}", "-O1", "-g", "program.c"
    tools("sealcc", *flags, "-fseal=stream", "-fseal-plain=plain", "-o", "stream")
    tools("seal", "install", "plain", "--scheme", "line", "-o", "line")
    return tools


@pytest.fixture(scope="session", params=["mipsel", "riscv32"])
def built(request, tmp_path_factory):
    return build(request.param, tmp_path_factory)


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """For what is the same on every target."""
    return build("mipsel", tmp_path_factory)
