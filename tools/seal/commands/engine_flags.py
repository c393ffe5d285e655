"""Prints the compiler flags that build a data engine as a plugin."""

from argparse import ArgumentParser, Namespace

from seal.files import TOOLCHAIN

EXAMPLES = """\
example:
  clang++-22 mine.cpp $(seal engine-flags) -o mine.so"""


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def main(_options: Namespace) -> int:
    print(f"-std=c++20 -O2 -shared -fPIC -I{TOOLCHAIN}/include -L{TOOLCHAIN} -lsealmodel -lnettle")
    return 0
