"""peer.py MACHINE FILE [ARG...]: runs a plain program under QEMU's own cache plugin.

That is our board with the model off, and contrib/plugins/cache.c with the machine's caches.
"""

import sys
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
sys.path.insert(0, str(BUILD / "lib/seal"))

from seal import emulator, machine  # noqa: E402
from seal.targets import TARGETS, elf_machine  # noqa: E402


def main(preset: str, *command: str) -> int:
    keys = machine.resolve(preset, [])
    if not keys["icache.size"]:  # the plugin cannot do without caches
        keys = machine.resolve("default", [])
    options = [
        f"{side}cachesize={keys[f'{side}cache.size']},{side}assoc={keys[f'{side}cache.ways']},"
        f"{side}blksize={keys['cache.line']}"
        for side in "id"
    ]
    plugin = ",".join([str(BUILD / "qemu/objects/contrib/plugins/libcache.so"), *options])
    file = Path(command[0]).read_bytes()
    request = emulator.Request(
        TARGETS[elf_machine(file)],
        file,
        machine.resolve("hiscock", []),  # without caches, memory needs no model
        command,
        None,
        modelled=False,
        qemu_arguments=["-plugin", plugin],
    )
    return int(emulator.run(request)["status"])


sys.exit(main(*sys.argv[1:]))
