"""Turns lit's JSON results into the table of docs/building.md."""

import json
import sys
from collections import Counter
from pathlib import Path

counts = Counter()
for test in json.loads(Path(sys.argv[1]).read_bytes())["tests"]:
    target, suite = test["name"].split(" :: ")[1].split("/")[:2]
    if suite in ("torture", "csmith"):
        lines = ["any: DIFFERS"] if test["code"] == "FAIL" else test["output"].splitlines()
        counts.update((suite, target, *line.split(": ")) for line in lines)
for key, count in sorted(counts.items()):
    print(f"{count:5}", *key)
