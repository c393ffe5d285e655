"""Writes the first inputs of a fuzzer: seeds.py NAME FOLDER."""

import subprocess
import sys
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from properties import DEVICE, VENDOR

from seal import machine, sealed_elf

ROOT = Path(__file__).resolve().parents[2]
# Small, so that most changes hit something that the signer reads.
PROGRAM = b"""
int variable = 3, zero;
__attribute__((noinline)) int pick(int n) {
  switch (n) { case 0: return zero; case 1: zero++; case 2: variable++; case 3: return n * zero;
               case 4: return "constant"[zero]; }
  return variable;
}
void _start(void) { for (;;) variable = pick(variable); }
"""
PLUGIN = b'[data]\nplugin = "mine.so"\nengine = "mine"\n[mine]\nrounds = 3\n'
MAP = b"80000000 80000000       24     4         main.o:(.text.main)\n"


def plain_elfs():
    for target in "mipsel", "riscv32":
        for iv in "pc", "inline":
            flags = f"--target={target}", "-O2", "-fseal=stream", f"-fseal-iv={iv}", "-fseal-defer"
            small = "-nostdlib", "-ffunction-sections", "-Wl,-n"
            command = [ROOT / "build/bin/sealcc", *flags, *small, "-xc", "-", "-o", "-"]
            yield subprocess.check_output(command, input=PROGRAM)


def sealed_binaries():
    for path in sorted(ROOT.glob("test/vectors/*/*.elf")):
        yield path.read_bytes()
        yield sealed_elf.find_image(path.read_bytes())


def key_files():
    pem = serialization.Encoding.PEM
    for key in VENDOR, DEVICE:
        yield key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    for cipher in (
        serialization.NoEncryption(),
        serialization.BestAvailableEncryption(b"passphrase"),
    ):
        yield DEVICE.private_bytes(pem, serialization.PrivateFormat.PKCS8, cipher)


def sealed_files():
    return [
        *sealed_binaries(),
        *map(Path.read_bytes, ROOT.glob("test/vectors/*/*.hex")),
        *key_files(),
    ]


def text_files():
    presets = [path.read_bytes() for path in sorted(machine.PRESETS.glob("*.toml"))]
    options = b"icache.size=8K\nregions.extra.size=0x1000", b"splice:0x80000000=0x80000020@5K"
    return [*presets, PLUGIN, MAP, *options]


FOR_FUZZER = {
    "loader": lambda: [*plain_elfs(), *sealed_binaries()],
    "plain_elf": lambda: [*plain_elfs()],
    "sealed_file": sealed_files,
    "text_file": text_files,
}

if __name__ == "__main__":
    name, folder = sys.argv[1:]
    for number, contents in enumerate(FOR_FUZZER[name]()):
        Path(folder, f"seed-{number}").write_bytes(contents)
