"""GCC's torture tests and Csmith's programs must do the same sealed as plain."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import traceback
import zlib
from functools import cache
from pathlib import Path

import lit.Test

ROOT = Path(__file__).resolve().parents[3]
LEVELS = "-O0", "-O2", "-Oz"
# Each test is grown in one of these ways. The costs are those of `hiscock`, given so that the usual
# libraries serve.
GROWN = "-mllvm", "-seal-costs=18,0"
PROFILED = "-fseal-profile=profile"
TUNINGS = (), GROWN, (*GROWN, PROFILED)
CYCLE_LIMIT = 124
CPU_LIMIT = "prlimit", "--cpu=30"  # stock Clang takes many minutes over a few tests


def seal(*arguments):
    """The `seal` command in a fork, which saves starting Python tens of thousands of times."""
    if "seal.cli" not in sys.modules:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        sys.path.insert(0, str(ROOT / "build/lib/seal"))
    from seal import cli, install, profile, run  # noqa: F401

    child = os.fork()
    if child == 0:
        try:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            for number, name in (1, "stdout"), (2, "stderr"):
                os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
            sys.argv = ["seal", *arguments]
            status = cli.main()
            sys.stderr.flush()
            os._exit(status)
        finally:
            traceback.print_exc()
            os._exit(125)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return status, Path("stdout").read_bytes(), Path("stderr").read_text(errors="replace")


class MismatchError(Exception):
    pass


def build(target, arguments, output, prefix=()):
    command = [*prefix, "sealcc", f"--target={target}", "-w", *arguments, "-lm", "-o", output]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return f"{shlex.join(command)}\n{result.stderr}" if result.returncode else None


def compare(target, arguments, max_cycles, tuning):
    """Why the program fails plain, or None. Raises if it fails only when sealed."""
    if errors := build(target, arguments, "plain", CPU_LIMIT):
        return "does not link" if "ld.lld: error" in errors else "Clang does not compile it"
    training = ["--profile=profile"] if PROFILED in tuning else []
    status, expected, _ = seal(
        "run", "--unprotected", f"--max-cycles={max_cycles}", *training, "plain"
    )
    if status != 0:
        return "runs too long" if status == CYCLE_LIMIT else "fails when run"

    # `line` changes no code, so the plain program serves.
    status, _, errors = seal("install", "plain", "--scheme=line", "-o", "line")
    if errors := errors or build(target, ["-fseal=stream", *tuning, *arguments], "stream"):
        raise MismatchError(errors)
    for scheme in "line", "stream":
        status, output, errors = seal("run", f"--max-cycles={max_cycles * 50}", scheme)
        if status != 0 or output != expected:
            raise MismatchError(
                f"{arguments}, {scheme}: status {status}, {output!r} for {expected!r}\n{errors}"
            )
    return None


class Torture:
    SAMPLE_STEP = 40
    # Those of the tests' own options that change what a program means.
    OPTIONS = re.compile(
        r"-std=\w+|-f(?:wrapv|gnu89-inline|no-builtin[\w-]*|no-strict-\w+|no-common|common)\b"
    )

    @staticmethod
    @cache
    def folder():
        source = subprocess.check_output([ROOT / "scripts/fetch-source", "gcc"], text=True).strip()
        return Path(source, "gcc/testsuite/gcc.c-torture/execute")

    def names(self, full):
        return sorted(path.name for path in self.folder().glob("*.c"))[
            :: 1 if full else self.SAMPLE_STEP
        ]

    def run(self, target, name):
        source = self.folder() / name
        directives = re.findall(r"dg-(?:additional-)?options.*", source.read_text(errors="replace"))
        flags = [
            "-std=gnu17",
            "-Wno-everything",
            *self.OPTIONS.findall(" ".join(directives)),
            str(source),
        ]
        tuning = TUNINGS[zlib.crc32(name.encode()) % len(TUNINGS)]
        return {level: compare(target, [level, *flags], 4 * 10**9, tuning) for level in LEVELS}


class Csmith:
    COUNT, SAMPLE = 1000, 12

    def names(self, full):
        return [f"{number:04}" for number in range(self.COUNT if full else self.SAMPLE)]

    def run(self, target, name):
        # Some programs never end, so a test takes the first of its seeds whose program does.
        level = LEVELS[int(name) % len(LEVELS)]
        iv = f"-fseal-iv={'mixed' if int(name) % 4 == 3 else 'pc'}"
        tuning = TUNINGS[int(name) // len(LEVELS) % len(TUNINGS)]
        for seed in range(int(name), 20 * self.COUNT, self.COUNT):
            subprocess.run(
                ["csmith", "--seed", str(seed), "--max-funcs", "5", "-o", "program.c"], check=True
            )
            reason = compare(
                target,
                [level, iv, "-idirafter", "/usr/include/csmith", "program.c"],
                3 * 10**7,
                tuning,
            )
            if reason is None:
                return {level: None}
        raise MismatchError(f"no seed gave a program that passes plain: {reason}")


SUITES = {"torture": Torture(), "csmith": Csmith()}


def execute(suite, test):
    folder = Path(test.getExecPath())
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    os.chdir(folder)
    os.environ.update(test.config.environment)
    try:
        outcomes = suite.run(test.target, test.path_in_suite[-1])
    except MismatchError as mismatch:
        return lit.Test.Result(lit.Test.FAIL, f"in {folder}:\n{mismatch}")
    finally:
        os.chdir(folder.parent)
    shutil.rmtree(folder)
    text = "".join(f"{level}: {reason or 'passes'}\n" for level, reason in outcomes.items())
    return lit.Test.Result(
        lit.Test.PASS if None in outcomes.values() else lit.Test.UNSUPPORTED, text
    )
