"""Checks that each misuse in a file gets one compile error, and reports in TAP.

Usage: run_cases.py BUILD_DIR FILE

FILE must compile as it stands: that is the control. A case is a block of this form, which must
fail with exactly one error, holding TEXT, once NAME is defined:

    #ifdef NAME
    // error: TEXT
    ...
    #endif

The compiler and flags are the build's. The `#include <...>` lines of FILE are precompiled once.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from compile_commands import Command, read_commands

CASE = re.compile(r"^#ifdef (\w+)\n(?: *// error: (.+))?", re.MULTILINE)
INCLUDE = re.compile(r"^#include <.*\n", re.MULTILINE)
ERROR = re.compile(r"^\S.*?\berror: (.*)", re.MULTILINE)

Result = subprocess.CompletedProcess[str]


def run_compiler(command: Command, *arguments: str | Path) -> Result:
    return subprocess.run(
        [command.compiler, *command.flags, *arguments],
        cwd=command.directory,
        env={**os.environ, "LC_ALL": "C"},
        capture_output=True,
        text=True,
        check=False,
    )


def fault_of(result: Result, expected: str) -> str | None:
    """What is wrong with the way that a case failed."""
    errors = ERROR.findall(result.stderr)
    if not expected:
        return "its first line is not `// error: TEXT`"
    if result.returncode == 0:
        return "it compiles"
    if len(errors) != 1:
        return f"it gives {len(errors)} errors"
    if expected not in errors[0]:
        return f"its error does not say: {expected}"
    return None


def report(number: int, name: str, fault: str | None, result: Result) -> bool:
    print(f"{'not ok' if fault else 'ok'} {number} {name}", flush=True)
    if fault:
        print(f"{name}: {fault}\n{result.stderr}", file=sys.stderr)
    return not fault


def main() -> int:
    source = Path(sys.argv[2]).resolve()
    command = read_commands(Path(sys.argv[1]))[source]
    text = source.read_text(encoding="utf-8")
    cases = CASE.findall(text)
    if not cases:
        sys.exit(f"{source} has no cases")

    with tempfile.TemporaryDirectory() as scratch:
        prelude = Path(scratch, "prelude.hpp")
        prelude.write_text("".join(INCLUDE.findall(text)), encoding="utf-8")
        run_compiler(command, "-x", "c++-header", prelude, "-o", f"{prelude}.gch")
        check = ("-fsyntax-only", "-include", prelude, source)

        print(f"1..{len(cases) + 1}")
        control = run_compiler(command, *check)
        passed = report(1, "control", "it fails" if control.returncode else None, control)
        for number, (name, expected) in enumerate(cases, start=2):
            result = run_compiler(command, f"-D{name}", *check)
            passed &= report(number, name, fault_of(result, expected), result)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
