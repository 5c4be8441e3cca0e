"""Runs clang-format, shellcheck and clang-tidy, which reports clang's warnings too."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compile_commands import Command, read_commands
from units import Unit, join

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("include", "lib", "tests", "bench", "tools", "docs", ".ci")
CODE_SUFFIXES = (".cpp", ".hpp", ".c", ".h")
# Two files of a unit that define one name cannot be joined.
CLASH = re.compile(r"error: .*(redefinition|ambiguous|conflicting|redeclar)")

Result = subprocess.CompletedProcess[str]
Checker = Callable[[Unit, Path], Result]


def run(*command: str | Path, cwd: Path = ROOT) -> Result:
    return subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )


def tidy(unit: Unit, source: Path) -> Result:
    overlay = source.with_name("overlay.json")
    entry = {"type": "file", "name": str(unit.path), "external-contents": str(source)}
    overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": [entry]}))
    return run(
        "clang-tidy-22", "--quiet", f"--vfsoverlay={overlay}", unit.path, "--", *unit.command.flags,
        *headers_to_skip(unit), cwd=unit.command.directory,
    )


def headers_to_skip(unit: Unit) -> list[str]:
    """The public headers are linted by themselves and with lib/. Elsewhere that adds half again."""
    is_library = unit.files[0].relative_to(ROOT).parts[0] in ("include", "lib")
    return [] if is_library else ["--system-header-prefix=tarn/"]


def type_check(unit: Unit, source: Path) -> Result:
    return run(
        "g++", *unit.command.flags, "-Werror", "-fsyntax-only", "-iquote", unit.path.parent, source,
        cwd=unit.command.directory,
    )


def report(name: str, result: Result, start: float) -> bool:
    passed = result.returncode == 0
    heading = f"{'ok  ' if passed else 'FAIL'} {time.monotonic() - start:5.1f} s  {name}\n"
    details = "" if passed else re.sub(r"(?m)^\d+ warnings? .*generated\.\n", "", result.stdout)
    print(re.sub(rf"({re.escape(str(ROOT))}/|\.\./\.\./)", "", heading + details), end="", flush=True)
    return passed


def check_unit(checker: Checker, unit: Unit) -> bool:
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, unit.path.name)
        source.write_text(unit.text(), encoding="utf-8")
        result = checker(unit, source)
    result.stdout = unit.relocate(result.stdout)
    first, *rest = unit.files
    name = f"{checker.__name__} {first}" + (f" and {len(rest)} more" if rest else "")
    if rest and (clash := CLASH.search(result.stdout)):
        print(f"slow: {name} are checked one by one, because joined they give {clash[0]}")
        return all([check_unit(checker, part) for part in unit.split()])
    return report(name, result, start)


def check_files(command: list[str], files: list[Path]) -> bool:
    start = time.monotonic()
    return not files or report(f"{command[0]}, {len(files)} files", run(*command, *files), start)


def is_shell(file: Path) -> bool:
    return file.suffix == ".sh" or (not file.suffix and b"bash" in file.read_bytes()[:20])


def files_in(paths: list[Path]) -> list[Path]:
    found = {file for path in paths for file in (path, *path.rglob("*")) if file.is_file()}
    return sorted(file for file in found if not file.is_relative_to(ROOT / "build"))


def worth_compiling(files: list[Path], commands: dict[Path, Command]) -> list[Path]:
    """Leaves out private headers that one of the files includes, and what needs a missing EnTT."""
    if not any("entt" in source.parts for source in commands):
        if peer := [file for file in files if "entt" in str(file.relative_to(ROOT))]:
            print(f"skip: EnTT is not in build/entt, so {len(peer)} files are not compiled")
            files = [file for file in files if file not in peer]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    included = re.findall(r'(?m)^#include "(.+)"', text)
    return [file for file in files if not any(file.match(name) for name in included)]


def units_of(files: list[Path]) -> list[Unit]:
    """The largest first, so that the cores finish together."""
    commands = read_commands(ROOT / "build" / "lint")
    units = join(worth_compiling(files, commands), commands, ROOT)
    return sorted(units, key=lambda unit: -sum(file.stat().st_size for file in unit.files))


def project_path(name: str) -> Path:
    path = Path(name).resolve()
    if not (path.exists() and path.is_relative_to(ROOT)):
        raise argparse.ArgumentTypeError(f"{name} is no file or folder of this project")
    return path


def main() -> int:
    parser = argparse.ArgumentParser(prog=".ci/lint", description=__doc__)
    parser.add_argument("paths", nargs="*", type=project_path, help="by default, everything")
    parser.add_argument("--gcc", action="store_true", help="type-check with g++ instead")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()

    files = files_in(arguments.paths or [ROOT / folder for folder in FOLDERS])
    code = [file for file in files if file.suffix in CODE_SUFFIXES]
    results = []
    if not arguments.gcc:
        results.append(check_files(["clang-format-19", "--dry-run", "--Werror"], code))
        results.append(check_files(["shellcheck", "-x"], list(filter(is_shell, files))))
    checker = type_check if arguments.gcc else tidy
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results += pool.map(lambda unit: check_unit(checker, unit), units_of(code))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
