"""Fuzzes one function of properties.py: python.py FUNCTION LIBFUZZER-ARGUMENTS."""

import sys

import atheris

with atheris.instrument_imports(include=["seal", "tomllib"]):
    import properties

    import seal.isa.mips
    import seal.isa.riscv  # noqa: F401

function = getattr(properties, sys.argv.pop(1))
atheris.Setup(sys.argv, function)
atheris.Fuzz()
