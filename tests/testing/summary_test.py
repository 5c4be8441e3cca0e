"""Checks how the test summary counts the conformance suite's own output, and reports in TAP.

Usage: summary_test.py TESTING_TESTS
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import count_tests
import tap

KEPT = "PooledBoolConforms/Rows.StartsEmpty"
NOT_APPLICABLE = "PooledBoolConforms/Ledger.AQueryJoins"
SKIPPED = "a.cpp:1: Skipped\nthis machine has one core\n[  SKIPPED ] A.b (0 ms)\n"


def output_of(*cases):
    command = [sys.argv[1], "--gtest_filter=" + ":".join(cases)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def summary_of(output):
    with tempfile.TemporaryDirectory() as build:
        log = Path(build, "meson-logs", "testlog.json")
        log.parent.mkdir()
        log.write_text(json.dumps({"result": "OK", "stdout": output}), encoding="utf-8")
        command = [sys.executable, count_tests.__file__, build]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


class Summary(unittest.TestCase):
    def test_a_rule_that_does_not_apply_is_not_skipped(self):
        summary = summary_of(output_of(KEPT, NOT_APPLICABLE))
        self.assertEqual(summary, "1 passed, 0 failed, 1 not applicable\n")

    def test_a_skip_in_the_same_program_still_shows(self):
        summary = summary_of(output_of(KEPT, NOT_APPLICABLE) + SKIPPED)
        self.assertEqual(summary, "1 passed, 0 failed, 1 skipped, 1 not applicable\n")


if __name__ == "__main__":
    sys.exit(tap.run(Summary))
