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
from collections.abc import Iterator
from pathlib import Path

import tap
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


def check(source: Path, command: Command) -> Iterator[tuple[str, list[str]]]:
    """The control and each case, with their faults."""
    text = source.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        prelude = Path(scratch, "prelude.hpp")
        prelude.write_text("".join(INCLUDE.findall(text)), encoding="utf-8")
        run_compiler(command, "-x", "c++-header", prelude, "-o", f"{prelude}.gch")
        arguments = ("-fsyntax-only", "-include", prelude, source)

        control = run_compiler(command, *arguments)
        yield "control", [control.stderr] if control.returncode else []
        for name, expected in CASE.findall(text):
            result = run_compiler(command, f"-D{name}", *arguments)
            fault = fault_of(result, expected)
            yield name, [f"{fault}\n{result.stderr}"] if fault else []


def main() -> int:
    source = Path(sys.argv[2]).resolve()
    if not CASE.search(source.read_text(encoding="utf-8")):
        sys.exit(f"{source} has no cases")
    return tap.report(check(source, read_commands(Path(sys.argv[1]))[source]))


if __name__ == "__main__":
    sys.exit(main())
