"""`seal install IN -o OUT`, with program keys and IVs from a seeded generator."""

import os
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "tools"))

from seal import cli

os.urandom = random.Random(1).randbytes
sys.argv = ["seal", "install", sys.argv[1], "-o", sys.argv[2]]
sys.exit(cli.main())
