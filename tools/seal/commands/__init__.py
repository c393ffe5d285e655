"""The subcommands of `seal`, one to a module.

A module's docstring and `EXAMPLES` are its help. `add_arguments(parser)` declares its options, and
`main(options)` returns its exit status. `main` imports what is slow to load, so that help is quick.
"""

SUMMARIES = {
    "keygen": "make vendor and device keys",
    "install": "seal a plain ELF",
    "attach": "add a signature that was made elsewhere, as in an HSM",
    "verify": "check the vendor's signature",
    "inspect": "show what a sealed file says of itself",
    "run": "run a program on the emulator",
    "campaign": "attack a program many times, and count what is detected",
    "bench": "measure what each design costs",
    "costs": "print what -fseal-tune weighs for a machine",
    "cmake-toolchain": "print the path of the CMake toolchain file",
    "engine-flags": "print the compiler flags for an engine plugin",
}
