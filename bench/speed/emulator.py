"""`seal run` on Lua, against QEMU's own cache plugin."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import ROOT, TOOLS, Command, Row, best, source_of

_SCRIPTS = sorted((ROOT / "bench/lua").glob("*.lua"))
_SCHEMES = "stream", "line"


def _build_lua(work: Path, target: str, scheme: str | None) -> str:
    files = [path for path in source_of("lua").glob("src/*.c") if path.name != "luac.c"]
    output = f"lua-{scheme or 'plain'}"
    flags = [f"-fseal={scheme}", "-fseal-keys=keys"] if scheme else []
    command: Command = [TOOLS / "sealcc", f"--target={target}", "-O2", *flags, *files, "-lm"]
    subprocess.run([*command, "-o", output], cwd=work, check=True)
    return output


def rows(work: Path, repeats: int) -> Iterator[Row]:
    for target in "mipsel", "riscv32":
        plain = _build_lua(work, target, None)
        sealed = [_build_lua(work, target, scheme) for scheme in _SCHEMES]
        for script in _SCRIPTS:
            commands: list[Command] = [
                [sys.executable, ROOT / "bench/speed/peer.py", "default", plain, script]
            ]
            commands += [[TOOLS / "seal", "run", "--keys", "keys", lua, script] for lua in sealed]
            peer, *timings = best(commands, work, repeats)
            for scheme, ours in zip(_SCHEMES, timings, strict=True):
                if ours.output != peer.output or not ours.output:
                    sys.exit(f"{script.name} printed something else under {scheme}")
                case = f"{script.name}, {target}, `{scheme}`"
                yield Row("`seal run` on `default`", case, ours, peer, 1 / 6)
