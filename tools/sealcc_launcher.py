"""The `seal` command of a wheel, whose package stands in lib/seal among the other tools."""

import sys
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(sys.argv[0]).resolve().parents[1] / "lib/seal"))
    from seal import cli

    return cli.main()
