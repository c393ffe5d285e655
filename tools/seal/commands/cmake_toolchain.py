"""Prints the path of the CMake toolchain file.

The file reads SEAL_SCHEME, SEAL_TARGET, SEAL_KEYS and SEAL_DEFER.
"""

from argparse import ArgumentParser, Namespace

from seal.files import TOOLCHAIN

EXAMPLES = """\
example:
  cmake -B build --toolchain "$(seal cmake-toolchain)" -DSEAL_KEYS=keys"""


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def main(_options: Namespace) -> int:
    print(TOOLCHAIN / "toolchain.cmake")
    return 0
