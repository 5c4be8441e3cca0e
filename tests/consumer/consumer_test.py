"""Builds and runs project/, which gets tarn through a wrap, with no network.

Usage: consumer_test.py PROJECT_ROOT COMPILER...
"""

import functools
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

import tap

ROOT = Path(sys.argv[1])
SHIPPED = ("meson.build", "meson_options.txt", "include", "lib", "tests", "bench", "tools", "docs")
WRAP = """\
[wrap-file]
directory = tarn
source_filename = tarn.tar
source_hash = {digest}

[provide]
dependency_names = tarn, tarn-conformance
"""
SCRATCH = tempfile.TemporaryDirectory()


def run(*command: str | Path) -> str:
    environment = {**os.environ, "CXX": shlex.join(sys.argv[2:])}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise AssertionError(f"{command} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def write_wrap(subprojects: Path) -> None:
    """Meson takes an archive that has no URL from subprojects/packagefiles."""
    archive = subprojects / "packagefiles" / "tarn.tar"
    archive.parent.mkdir(parents=True)
    with tarfile.open(archive, "w") as tar:
        for name in SHIPPED:
            if (ROOT / name).exists():
                tar.add(ROOT / name, f"tarn/{name}")
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    (subprojects / "tarn.wrap").write_text(WRAP.format(digest=digest))


@functools.cache
def build_dir() -> Path:
    project = Path(SCRATCH.name, "outside project")
    shutil.copytree(Path(__file__).with_name("project"), project)
    write_wrap(project / "subprojects")
    options = ("--buildtype=plain", "--force-fallback-for=tarn")
    run("meson", "setup", project / "build", project, *options)
    return project / "build"


def build_and_run(program: str) -> str:
    run("ninja", "-C", build_dir(), program)
    return run(build_dir() / program)


class OutsideProject(unittest.TestCase):
    def test_a_program_builds_and_runs(self) -> None:
        self.assertEqual(build_and_run("game"), "x=3 pools=1\n")

    def test_the_conformance_suite_builds_and_runs(self) -> None:
        self.assertRegex(build_and_run("storage_test"), r"\[  PASSED  \] [1-9]\d+ tests")

    def test_only_the_libraries_come_along(self) -> None:
        targets = json.loads(run("meson", "introspect", "--targets", build_dir()))
        tarn = build_dir().parent / "subprojects" / "tarn"
        ours = [Path(target["defined_in"]) for target in targets if target["subproject"] == "tarn"]
        self.assertEqual({file.relative_to(tarn).parts[0] for file in ours}, {"lib"})
        self.assertEqual(json.loads(run("meson", "introspect", "--tests", build_dir())), [])


if __name__ == "__main__":
    with SCRATCH:
        sys.exit(tap.run(OutsideProject))
