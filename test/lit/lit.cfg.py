"""One suite of tests, each of which runs for every target. See docs/building.md."""

import os
import site
import subprocess
from pathlib import Path

here = Path(__file__).resolve().parent
site.addsitedir(str(here / "support"))

import suites  # noqa: E402

root = here.parent.parent
config.name = "sealcc"
config.test_source_root = str(here)
config.test_exec_root = str(root / "build/test/lit")
config.excludes = ["Inputs", "support"]
config.suffixes = [".c", ".cpp", ".S", ".ll", ".test"]
config.test_format = suites.Format(
    lit_config.params.get("targets", "mipsel,riscv32").split(","),
    full=lit_config.params.get("suites") == "full",
)

keys = Path(config.test_exec_root) / "keys"
if not keys.exists():
    subprocess.run([root / "build/bin/seal", "keygen", keys], check=True)
llvm = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
tools = [
    root / "build/bin",
    here / "support/bin",
    root / "build/venv/bin",
    llvm,
    os.environ["PATH"],
]
config.environment["PATH"] = os.pathsep.join(map(str, tools))
config.environment["SEAL_KEYS"] = str(keys)
for name in "HOME", "XDG_CACHE_HOME", "SEAL_CACHE", "SEAL_SOURCES", "SEAL_MIRROR":
    if name in os.environ:
        config.environment[name] = os.environ[name]

if lit_config.params.get("suites") == "full":
    config.available_features.add("full")

config.substitutions += [
    ("%{root}", str(root)),
    ("%{inputs}", str(here / "Inputs")),
    ("%{plugin}", str(root / "build/lib/seal/SealPasses.so")),
]
