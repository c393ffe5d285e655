"""How fast the emulator runs Lua, against QEMU's own cache plugin in the same run.

The peer is the plain program on our board with the model off, under contrib/plugins/cache.c with
the caches of the `default` machine. Usage: build/venv/bin/python bench/host_speed.py
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / "build/bin"
sys.path.insert(0, str(ROOT / "build/lib/seal"))

from seal import emulator, machine  # noqa: E402
from seal.targets import TARGETS, elf_machine  # noqa: E402

SCRIPTS = sorted((ROOT / "bench/lua").glob("*.lua"))


def build_lua(target: str, scheme: str | None) -> Path:
    source = subprocess.check_output([ROOT / "scripts/fetch-source", "lua"], text=True).strip()
    files = [path for path in Path(source).glob("src/*.c") if path.name != "luac.c"]
    output = Path(f"lua-{scheme or 'plain'}")
    flags = [f"-fseal={scheme}", "-fseal-keys=keys"] if scheme else []
    subprocess.run(
        [TOOLS / "sealcc", f"--target={target}", "-O2", *flags, *files, "-lm", "-o", output],
        check=True,
    )
    return output


def run_peer(lua: Path, script: Path) -> None:
    keys = machine.resolve("default", [])
    options = [
        f"{side}cachesize={keys[f'{side}cache.size']},{side}assoc={keys[f'{side}cache.ways']},"
        f"{side}blksize={keys['cache.line']}"
        for side in "id"
    ]
    plugin = ",".join([str(ROOT / "build/qemu/objects/contrib/plugins/libcache.so"), *options])
    file = lua.read_bytes()
    request = emulator.Request(
        TARGETS[elf_machine(file)],
        file,
        machine.resolve("hiscock", []),
        [str(lua), str(script)],
        None,
        modelled=False,
        qemu_arguments=["-plugin", plugin],
    )
    if emulator.run(request)["status"] != 0:
        sys.exit("the peer failed")


def run_sealed(lua: Path, script: Path) -> None:
    subprocess.run(
        [TOOLS / "seal", "run", "--keys", "keys", "--stats", "stats.json", lua, script], check=True
    )


def measure(
    run: Callable[[Path, Path], None], lua: Path, script: Path, repeats: int
) -> tuple[float, bytes]:
    """The least of several times, and what the program printed."""
    times = []
    terminal = os.dup(1)
    for _ in range(repeats):
        with Path("output").open("wb") as output:
            os.dup2(output.fileno(), 1)
            start = time.perf_counter()
            run(lua, script)
            times.append(time.perf_counter() - start)
    os.dup2(terminal, 1)
    os.close(terminal)
    return min(times), Path("output").read_bytes()


def compare(target: str, repeats: int) -> None:
    plain = build_lua(target, None)
    sealed = {scheme: build_lua(target, scheme) for scheme in ("stream", "line")}
    for script in SCRIPTS:
        peer, expected = measure(run_peer, plain, script, repeats)
        for scheme, lua in sealed.items():
            seconds, output = measure(run_sealed, lua, script, repeats)
            if output != expected or not output:
                sys.exit(f"{script.name} printed something else under {scheme}")
            speed = json.loads(Path("stats.json").read_bytes())["instructions"] / seconds / 1e6
            cells = (
                target,
                script.stem,
                scheme,
                f"{peer:.2f}",
                f"{seconds:.2f}",
                f"{speed:.0f}",
                f"{peer / seconds:.1f}",
            )
            print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--target", action="append", choices=[target.name for target in TARGETS.values()]
    )
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        subprocess.run([TOOLS / "seal", "keygen", "keys"], check=True)
        print("| Target | Script | Scheme | Peer, s | Ours, s | Million instr./s | Times as fast |")
        print("|---|---|---|---:|---:|---:|---:|", flush=True)
        for target in options.target or [target.name for target in TARGETS.values()]:
            compare(target, options.repeats)


if __name__ == "__main__":
    main()
