"""Writes the keys of the `default` machine, one to a line. Run it in the folder tools."""

import sys
from pathlib import Path

sys.path.insert(0, ".")

from seal import machine

keys = machine.resolve("default", [])
Path(sys.argv[1]).write_text("".join(f"{key}={value}\n" for key, value in keys.items()))
