"""Reports in the Test Anything Protocol, which Meson reads."""

import sys
import unittest
from collections.abc import Iterable, Iterator


def report(results: Iterable[tuple[str, list[str]]]) -> int:
    """Prints each test's name and its faults, if any. Returns the exit status."""
    number = failed = 0
    for number, (name, faults) in enumerate(results, start=1):
        print(f"{'not ok' if faults else 'ok'} {number} {name}", flush=True)
        for fault in faults:
            print(f"{name}: {fault}", file=sys.stderr)
        failed += bool(faults)
    print(f"1..{number}")
    return 1 if failed or not number else 0


def run(*classes: type[unittest.TestCase]) -> int:
    """Runs and reports the tests of these classes."""

    def results() -> Iterator[tuple[str, list[str]]]:
        for tests in classes:
            for name in unittest.defaultTestLoader.getTestCaseNames(tests):
                result = unittest.TestResult()
                tests(name).run(result)
                skip = "".join(f" # SKIP {reason}" for _, reason in result.skipped)
                faults = [f"{test}\n{trace}" for test, trace in result.failures + result.errors]
                yield name + skip, faults

    return report(results())
