"""Tests tools/lib, and the check of the docs. Usage: scripts_test.py PROJECT_ROOT

The installer runs with a PATH of stand-ins that only log their arguments, so nothing is installed.
"""

import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

import tap
from count_tests import count_build, count_program

ROOT = Path(sys.argv[1])


class ScratchTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)


class Installer(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        for tool in ("bash", "dirname", "env", "awk"):
            (self.dir / tool).symlink_to(shutil.which(tool))
        self.log = self.dir / "log"
        self.log.touch()
        self.stand_in("id", "echo 0")
        self.stand_in("apt-cache")
        self.stand_in("apt-get")

    def stand_in(self, name: str, body: str = "") -> None:
        script = self.dir / name
        script.write_text(f'#!/usr/bin/env bash\necho "{name} $*" >>"{self.log}"\n{body}\n')
        script.chmod(0o755)

    def require(self, *packages: str) -> subprocess.CompletedProcess[str]:
        script = 'source "$0/tools/lib/common.sh"; require "$@"'
        return subprocess.run(
            [self.dir / "bash", "-c", script, ROOT, *packages],
            env={"PATH": str(self.dir)},
            capture_output=True,
            text=True,
            check=False,
        )

    def test_nothing_is_installed_when_nothing_is_missing(self) -> None:
        self.stand_in("meson")
        self.assertEqual(self.require("meson").returncode, 0)
        self.assertEqual(self.log.read_text(), "")

    def test_what_is_missing_is_named_and_installed_without_removing(self) -> None:
        self.stand_in("meson")
        result = self.require("g++", "meson", "python3", "libgtest-dev")
        self.assertEqual(result.returncode, 0)
        self.assertIn("installing with apt-get: g++ python3 libgtest-dev", result.stderr)
        self.assertRegex(self.log.read_text(), r"install .*--no-remove.* g\+\+ python3 libgtest-dev\n")

    def test_a_user_who_is_not_root_goes_through_sudo(self) -> None:
        self.stand_in("id", "echo 1000")
        self.assertIn("As root, run: apt-get install meson", self.require("meson").stderr)
        self.stand_in("sudo")
        self.assertEqual(self.require("meson").returncode, 0)
        self.assertRegex(self.log.read_text(), r"sudo .*apt-get .*install .* meson\n")

    def test_without_apt_the_packages_are_listed(self) -> None:
        (self.dir / "apt-get").unlink()
        result = self.require("meson", "ninja-build")
        self.assertEqual(result.returncode, 1)
        self.assertIn("Debian packages: meson ninja-build", result.stderr)

    def test_a_conflict_with_an_older_boost_is_explained(self) -> None:
        self.stand_in("apt-get", """case $* in
            *--simulate*) echo 'Remv libboost-dev [1.74]' ;;
            *install*) exit 100 ;;
        esac""")
        result = self.require("libboost1.81-dev")
        self.assertEqual(result.returncode, 1)
        self.assertIn("would remove: libboost-dev", result.stderr)
        self.assertIn("BOOST_ROOT", result.stderr)

    def test_a_later_debian_gets_its_own_boost(self) -> None:
        self.stand_in("apt-cache", "exit 100")
        self.require("libboost1.81-dev")
        self.assertRegex(self.log.read_text(), r"install .* libboost-dev\n")


class Counting(ScratchTest):
    def test_cases_are_counted_once_each(self) -> None:
        gtest = "[       OK ] A.b (0 ms)\n[  FAILED  ] A.c (1 ms)\n[  FAILED  ] A.c\n"
        counts = count_program({"result": "FAIL", "stdout": gtest})
        self.assertEqual(+counts, Counter(passed=1, failed=1))
        counts = count_program({"result": "OK", "stdout": "ok 1 a\nok 2 b # SKIP c\nok 3 d\n"})
        self.assertEqual(+counts, Counter(passed=2, skipped=1))

    def test_a_crash_or_a_missing_log_is_a_failure(self) -> None:
        counts = count_program({"result": "TIMEOUT", "stdout": "[       OK ] A.b (0 ms)\n"})
        self.assertEqual(+counts, Counter(passed=1, failed=1))
        self.assertEqual(count_build(self.dir), Counter(failed=1))


class DocsCheck(ScratchTest):
    def faults(self, readme: str, listed: str = "['a']") -> str:
        examples = self.dir / "docs" / "examples"
        examples.mkdir(parents=True, exist_ok=True)
        (examples / "meson.build").write_text(listed)
        (examples / "a.cpp").write_text("int main() {\n  one();\n  two();\n  three();\n}\n")
        (self.dir / "docs" / "page.md").write_text("# The `Page`\n")
        (self.dir / "README.md").write_text(readme)
        command = [sys.executable, ROOT / "tests/docs/check_docs.py", self.dir]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode != 0, result.stderr != "")
        return result.stderr

    def test_a_block_must_be_whole_adjacent_lines_of_an_example(self) -> None:
        self.assertEqual(self.faults("```cpp\none();\ntwo();\n```\n```sh\nls\n```\n"), "")
        self.assertIn("line 2", self.faults("\n```cpp\none();\nthree();\n```\n"))
        self.assertIn("line 1", self.faults("```cpp\nne();\n```\n"))

    def test_links_must_reach_a_file_and_a_heading(self) -> None:
        self.assertEqual(self.faults("[a](docs/page.md#the-page) `[](int x)` [b](https://x)"), "")
        self.assertIn("there is no docs/gone.md", self.faults("[a](docs/gone.md)"))
        self.assertIn("no heading #gone", self.faults("[a](docs/page.md#gone)"))

    def test_an_example_must_be_built(self) -> None:
        self.assertIn("a.cpp is not listed", self.faults("", listed="[]  # 'a'"))


if __name__ == "__main__":
    sys.exit(tap.run(Installer, Counting, DocsCheck))
