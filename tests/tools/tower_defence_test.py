"""Runs the tower defence as a user would. Usage: tower_defence_test.py PROGRAM"""

import functools
import re
import subprocess
import sys
import unittest

import tap

FRAME = re.compile(r" *(\d+) s  (.{60})  wave (\d+), lives (\d+), gold (\d+), batches (\d+)")


@functools.cache
def play(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.argv[1], *arguments], capture_output=True, encoding="utf-8", check=False
    )


def one_thread(*arguments: str) -> list[str]:
    return play("--threads", "1", *arguments).stdout.splitlines()


class TowerDefence(unittest.TestCase):
    def test_a_game_has_waves_kills_new_towers_and_a_defeat(self) -> None:
        self.assertEqual(play().returncode, 0)
        frames = FRAME.findall(play().stdout)
        self.assertEqual([int(frame[0]) for frame in frames], list(range(5, 95, 5)))
        self.assertEqual(set("".join(frame[1] for frame in frames)), set(".rBxT"))
        self.assertGreater(max(frame[1].count("T") for frame in frames), 2)
        waves = [int(frame[2]) for frame in frames]
        self.assertNotEqual(waves, sorted(waves), "a reset starts from the first wave")
        self.assertRegex(play().stdout, r"kills [1-9]\d*, defeats [1-9]")

    def test_each_material_is_one_batch(self) -> None:
        frames = FRAME.findall(play().stdout)
        self.assertTrue(frames)
        for frame in frames:
            self.assertIn(int(frame[5]), range(len(set(frame[1]) - {"."}), 5))

    def test_threads_change_nothing(self) -> None:
        self.assertEqual(one_thread(), play().stdout.splitlines())

    def test_late_orders_are_replayed_to_the_same_end(self) -> None:
        at_once, late = one_thread("--latency", "0"), one_thread("--latency", "45")
        self.assertEqual(at_once[-2], "1800 frames, 0 played again")
        self.assertEqual(late[-2], "1800 frames, 540 played again")
        self.assertNotEqual(at_once[:-2], late[:-2], "some frames are drawn before their order")
        self.assertEqual(at_once[-1], late[-1])

    def test_an_order_that_arrives_after_the_last_frame_counts(self) -> None:
        at_once = one_thread("--seconds", "8", "--latency", "0")
        self.assertEqual(one_thread("--seconds", "8", "--latency", "200")[-1], at_once[-1])

    def test_timings_name_each_system(self) -> None:
        self.assertRegex(play("--seconds", "1", "--timings").stdout, r"fight/shoot +2 +20 ")

    def test_bad_options_get_one_line(self) -> None:
        for arguments in (["--what"], ["--seconds"], ["--threads", "0"], ["--latency", "1x"]):
            result = play(*arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertRegex(result.stderr, rf"\A[^\n]*{arguments[0]}[^\n]*\n\Z")

    def test_help_lists_the_options(self) -> None:
        self.assertIn("--latency N", play("--help").stdout)


if __name__ == "__main__":
    sys.exit(tap.run(TowerDefence))
