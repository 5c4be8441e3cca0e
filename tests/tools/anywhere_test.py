"""What the tarn command must do on every platform. Usage: anywhere_test.py PROGRAM BINARY_SAVE

In a cross build, Meson names the emulator in MESON_EXE_WRAPPER.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import tap
from served import Served

COMMAND = [*shlex.split(os.environ.get("MESON_EXE_WRAPPER", "")), Path(sys.argv[1]).resolve()]
SAMPLE = Path(sys.argv[2]).resolve()
SAVE = "Größe 世界.tarn"
# Meson puts the folders of the DLLs in PATH, which Wine does not read.
os.environ.setdefault("WINEPATH", ";".join(f"Z:{folder}" for folder in os.get_exec_path()))


class Anywhere(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(scratch.name)
        shutil.copy(SAMPLE, SAVE)

    def run_tarn(self, *arguments: str, status: int = 0) -> str:
        result = subprocess.run([*COMMAND, *arguments], capture_output=True, encoding="utf-8",
                                check=False)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def test_a_save_goes_through_names_outside_ascii_and_comes_back_the_same(self) -> None:
        self.assertIn("игра.json", self.run_tarn("convert", SAVE, "игра.json"))
        self.run_tarn("convert", "игра.json", "🎮.tarn")
        self.assertEqual(Path("игра.json").read_bytes(), SAMPLE.with_suffix(".json").read_bytes())
        self.assertEqual(Path("🎮.tarn").read_bytes(), SAMPLE.read_bytes())
        self.assertIn("épée: No such file", self.run_tarn("stats", "épée", status=1))

    def test_serve_saves_an_edit_but_not_over_what_another_program_wrote(self) -> None:
        served = Served(self, *COMMAND, "serve", SAVE, "--write", "--port=0", by_signal=True)
        self.addCleanup(served.kill)
        self.assertEqual(served.ask("POST", "/entities", {}).status, 201)
        self.assertEqual(served.ask("POST", "/save").status, 204)
        self.assertNotEqual(Path(SAVE).read_bytes(), SAMPLE.read_bytes())
        shutil.copy(SAMPLE, SAVE)
        self.assertEqual(served.ask("POST", "/save").status, 409)
        self.assertEqual(Path(SAVE).read_bytes(), SAMPLE.read_bytes())


if __name__ == "__main__":
    sys.exit(tap.run(Anywhere))
