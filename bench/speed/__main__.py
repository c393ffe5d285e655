"""Prints how fast the tools are, as ratios to peers in the same run. See docs/speed.md."""

import argparse
import importlib
import subprocess
import tempfile
from pathlib import Path

from measure import HEADING, TOOLS

PARTS = ["emulator", "compiler", "signer"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/speed", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    options = parser.parse_args()
    print(HEADING, flush=True)
    for part in options.only or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            # Each part gets an empty folder with keys in `keys`.
            subprocess.run([TOOLS / "seal", "keygen", "keys"], cwd=folder, check=True)
            for row in importlib.import_module(part).rows(Path(folder), options.repeats):
                print(row, flush=True)


main()
