"""Runs the tarn command as a user would. Usage: command_test.py PROGRAM SAMPLE_SAVE"""

import json
import os
import pty
import subprocess
import sys
import tempfile
import unittest
import unittest.mock
from pathlib import Path
from typing import Any

import tap
from served import Served

PROGRAM = Path(sys.argv[1]).resolve()
SAMPLE = Path(sys.argv[2]).resolve()
SIZE = 2000


def forest() -> dict[str, Any]:
    """Every tree has its own Place, one of 4 Shapes, and a pool to itself with one of 3 Barks."""
    ids = [f"{index}v0" for index in range(SIZE)]
    barks = [
        {"index": i, "serial": i + 1, "state": "loose", "value": f"bark {i % 3}"}
        for i in range(SIZE)
    ]
    barks[5]["state"] = "pinned"
    return {
        "format": "tarn",
        "version": 1,
        "entities": ids,
        "components": {
            "Place": {"type": "int32", "rows": {id: i for i, id in enumerate(ids)}},
            "Shape": {
                "type": {"array": "float64", "length": 8},
                "inheritance": "shared",
                "disabled": ["7v0"],
                "rows": {ids[i]: [i % 4] * 8 for i in reversed(range(SIZE))},
            },
            "Bark": {
                "type": "string",
                "storage": "pooled",
                "last_serial": SIZE,
                "pools": barks,
                "rows": {id: i for i, id in enumerate(ids)},
            },
        },
    }


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)
        self.forest = self.dir / "forest.json"
        self.forest.write_text(json.dumps(forest()))

    def run_tarn(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [PROGRAM, *arguments], capture_output=True, encoding="utf-8", cwd=self.dir, check=False
        )

    def output(self, *arguments: str | Path) -> str:
        result = self.run_tarn(*arguments)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def json(self, *arguments: str | Path) -> Any:
        return json.loads(self.output(*arguments, "--json"))

    def storages(self, file: str | Path) -> dict[str, Any]:
        return {storage["name"]: storage for storage in self.json("stats", file)["storages"]}


class Looking(CommandTest):
    def test_help_and_version(self) -> None:
        self.assertEqual(self.output("query", "-h"), self.output("--help"))
        self.assertIn("tarn dedup IN OUT", self.output("--help"))
        self.assertEqual(self.output("--version"), f"tarn {self.json('--version')['version']}\n")

    def test_options_stand_anywhere_and_numbers_are_decimal(self) -> None:
        self.forest.rename(self.dir / "stats")
        lines = self.output("--limit", "1", "--limit=010", "query", "stats", "--", "Place")
        self.assertEqual(len(lines.splitlines()), 10)
        self.assertEqual(self.json("--count", "query", "stats", ""), {"total": SIZE})
        self.assertEqual(self.output("stats", "--version"), self.output("--version"))

    def test_stats_say_which_components_would_gain(self) -> None:
        figures = {
            name: (s["count"], s["pools"], s["distinct"])
            for name, s in self.storages(self.forest).items()
        }
        self.assertEqual(
            figures,
            {"Place": (SIZE, None, SIZE), "Shape": (SIZE, None, 4), "Bark": (SIZE, SIZE, 4)},
        )
        text = self.output("stats", self.forest)
        self.assertRegex(text, r"^2,000 entities in [\d,]+ bytes")
        self.assertRegex(text, r"pooled +2,000 +[\d,]+ +[\d,]+ +2,000 +4 +-[\d,]+ +[\d,]+ +Bark\n")
        self.assertIn("Shape would gain from pooling: 4 distinct values in 2,000", text)
        self.assertIn("Bark has equal pools", text)
        self.assertNotIn("Place would gain", text)

    def test_a_query_lists_counts_and_limits(self) -> None:
        query = "Shape == 3 && Place < 12 && !'bark 0'"
        threes = "[3, 3, 3, 3, 3, 3, 3, 3]"
        self.assertEqual(
            self.output("query", self.forest, query).splitlines(),
            [
                f'7v0  Place 7  Shape (disabled) {threes}  Bark "bark 1"',
                f'11v0  Place 11  Shape {threes}  Bark "bark 2"',
            ],
        )
        self.assertEqual(self.output("query", "--count", self.forest, "Bark ~ 2"), "666\n")
        self.assertEqual(self.output("query", self.forest, "Place < 0"), "")
        found = self.json("query", self.forest, query, "--limit=1")
        self.assertEqual(
            (found["total"], [item["components"]["Place"]["value"] for item in found["items"]]),
            (2, [7]),
        )

    def test_a_query_shows_links_and_exact_numbers(self) -> None:
        self.assertIn(
            '"high": "18446744073709551615"', self.output("query", SAMPLE, "Mixed.low < 0")
        )
        self.assertRegex(self.output("query", SAMPLE, "Likes"), r'Likes -> \d+v\d+ \{"amount": ')

    def test_text_from_a_file_cannot_steer_the_terminal(self) -> None:
        components = {"\x1b[2J": {"type": "string", "rows": {"0v0": "\x1b[2J\x9b2J\x7f"}}}
        self.forest.write_text(json.dumps(forest() | {"components": components}))
        for text in (self.output("stats", self.forest), self.output("query", self.forest, "0v0")):
            self.assertIn("?[2J", text)
            self.assertNotRegex(text, "[\x1b\x9b\x7f]")

    def test_errors_go_to_stderr_with_their_exit_status(self) -> None:
        (self.dir / "cut.json").write_text(self.forest.read_text()[:500])
        for arguments, status, words in [
            ([], 2, "no command"),
            (["frob"], 2, 'unknown command "frob"'),
            (["stats"], 2, "stats takes FILE"),
            (["stats", SAMPLE, "--write"], 2, 'stats has no option "--write"'),
            (["stats", SAMPLE, "--fast"], 2, 'stats has no option "--fast"'),
            (["--fast"], 2, 'unknown option "--fast"'),
            (["stats", SAMPLE, "query"], 2, '"query" is one too many'),
            (["query", SAMPLE, "", "--limit", "-1"], 2, 'takes a whole number, not "-1"'),
            (["query", SAMPLE, "", "--limit", "0x1"], 2, 'takes a whole number, not "0x1"'),
            (["query", SAMPLE, "", "--limit", "--count"], 2, "--limit needs a value"),
            (["query", SAMPLE, "Health", "Frozen"], 2, 'FILE EXPR, and "Frozen" is one too many'),
            (
                ["query", SAMPLE, "Helth", "--json"],
                2,
                'column 1 of the query: there is no component or relation "Helth"',
            ),
            (["query", SAMPLE, "", "--limit"], 2, "--limit needs a value"),
            (["serve", SAMPLE, "--port", "65536"], 2, "0 to 65535"),
            (["stats", "--", "--gone"], 1, "cannot read --gone: No such file"),
            (["stats", "."], 1, "Is a directory"),
            (["convert", "cut.json", "out.tarn"], 1, "cut.json:1:"),
            (["convert", SAMPLE, "gone/out.tarn"], 1, "cannot write gone/out.tarn"),
        ]:
            with self.subTest(arguments):
                result = self.run_tarn(*arguments)
                self.assertEqual((result.returncode, result.stdout), (status, ""))
                self.assertRegex(result.stderr, "^tarn: (?!tarn: )[^\n]*\n$")
                self.assertIn(words, result.stderr)
        self.assertFalse((self.dir / "out.tarn").exists())

    def test_output_that_cannot_be_written_is_a_failure(self) -> None:
        with open("/dev/full", "wb") as full:
            result = subprocess.run(
                [PROGRAM, "stats", SAMPLE], stdout=full, stderr=subprocess.PIPE, check=False
            )
        self.assertEqual(
            (result.returncode, result.stderr), (1, b"tarn: cannot write to standard output\n")
        )

    def test_a_terminal_is_shown_progress_while_a_file_is_slow_to_come(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [PROGRAM, "query", "--count", "/dev/stdin", "Health"]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal
        ) as process:
            shown = os.read(screen, 1000)
            self.assertRegex(shown, rb"^\r. reading stdin \(\d+\.\d s\)")
            self.assertEqual(process.communicate(SAMPLE.read_bytes())[0], b"2\n")
        while not shown.endswith(b"\r\x1b[K"):
            shown += os.read(screen, 1000)


class Comparing(CommandTest):
    def edited(self) -> Path:
        save = forest()
        save["entities"].append(f"{SIZE}v3")
        save["components"]["Place"]["rows"]["4v0"] = -4
        save["components"]["Place"]["rows"][f"{SIZE}v3"] = 1
        save["components"]["Shape"]["rows"]["9v0"] = [1, 1, 2, 1, 1, 1, 1, 1]
        save["components"]["Shape"]["disabled"] = []
        save["components"]["Bark"]["pools"][2]["value"] = "\x1b[2J"
        path = self.dir / "edited.json"
        path.write_text(json.dumps(save))
        return path

    def test_the_same_contents_in_another_format_are_no_difference(self) -> None:
        self.output("convert", self.forest, self.dir / "forest.tarn")
        self.assertEqual(self.output("diff", self.forest, self.dir / "forest.tarn"), "")
        self.assertEqual(self.json("diff", SAMPLE, SAMPLE), {"total": 0, "items": []})

    def test_each_difference_is_a_line_and_the_status_is_1(self) -> None:
        result = self.run_tarn("diff", self.forest, self.edited())
        self.assertEqual((result.returncode, result.stderr), (1, ""))
        self.assertEqual(result.stdout.splitlines(), [
            r'~ 2v0 Bark: "bark 2" -> "\x1b[2J" (in another pool)',
            "~ 4v0 Place: 4 -> -4",
            "~ 7v0 Shape (disabled -> enabled)",
            "~ 9v0 Shape: [2] 1 -> 2",
            f"+ {SIZE}v3",
            f"+ {SIZE}v3 Place = 1",
        ])

    def test_json_has_both_values_and_the_fields_that_differ(self) -> None:
        result = self.run_tarn("diff", "--json", self.forest, self.edited())
        self.assertEqual(result.returncode, 1)
        self.assertEqual(json.loads(result.stdout)["items"][3], {
            "action": "changed", "subject": "value", "entity": "9v0", "type": "Shape",
            "before": [1] * 8, "after": [1, 1, 2, 1, 1, 1, 1, 1], "fields": ["[2]"],
        })

    def test_trouble_has_the_status_2(self) -> None:
        for arguments in ([self.forest, self.dir / "absent"], [self.forest]):
            result = self.run_tarn("diff", *arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertTrue(result.stderr.startswith("tarn: "))


class Rewriting(CommandTest):
    def test_convert_goes_to_binary_and_back_with_nothing_lost(self) -> None:
        report = self.json("convert", SAMPLE, "a.tarn")
        sizes = [file.stat().st_size for file in (SAMPLE, self.dir / "a.tarn")]
        self.assertEqual([report["bytes_in"], report["bytes_out"]], sizes)
        self.assertTrue((self.dir / "a.tarn").read_bytes().startswith(b"\x89TARN"))
        self.assertRegex(self.output("convert", "a.tarn", "b.json"), "^Wrote 7 entities to b.json")
        before, after = (json.loads(file.read_text()) for file in (SAMPLE, self.dir / "b.json"))
        for part in ("entities", "vacant", "destroy_later", "resources"):
            self.assertEqual(after[part], before[part])
        self.assertEqual(self.output("query", "b.json", ""), self.output("query", SAMPLE, ""))
        later = SAMPLE.with_name("version2.json")
        self.output("convert", later, "c.tarn")
        self.output("convert", "c.tarn", "d.json")
        self.assertEqual((self.dir / "d.json").read_bytes(), later.read_bytes())

    def test_no_command_writes_what_it_could_not_read_whole(self) -> None:
        file = self.dir / "edited.json"
        for good, edit, cause in [
            ('"currentHealth": 12.5', '"curentHealth": 12.5', "curentHealth"),
            ('"currentHealth": 12.5, ', "", "left out"),
            ('"timers"', '"timer"', "timer"),
        ]:
            text = SAMPLE.read_text().replace(good, edit)
            file.write_text(text)
            for command in (["dedup", file], ["convert", file], ["serve", "--write"]):
                result = self.run_tarn(*command, file)
                self.assertEqual(result.returncode, 1, command)
                self.assertIn(cause, result.stderr)
                self.assertEqual(file.read_text(), text)
            self.assertEqual(self.run_tarn("stats", file).returncode, 0)

    def test_a_query_reaches_into_maps_sets_and_variants(self) -> None:
        later = SAMPLE.with_name("version2.tarn")
        for query, count in [
            ("Hero.items.arrow == 30", 1),
            ("Hero.items.bow == 30", 0),
            ("Hero.items == sword", 1),
            ("Hero.allies == 2v0", 1),
            ("Hero.state == Idle", 0),
            ("Hero.state.Chasing.speed > 2", 1),
            ("Hero ~ cave", 1),
        ]:
            self.assertEqual(self.output("query", later, query, "--count"), f"{count}\n", query)

    def test_dedup_merges_all_but_pinned_pools_and_changes_no_value(self) -> None:
        before = self.output("query", self.forest, "")
        report = self.json("dedup", self.forest, self.forest)
        self.assertEqual(
            report["components"], [{"name": "Bark", "pools_before": SIZE, "pools_after": 4}]
        )
        self.assertLess(report["bytes_out"], report["bytes_in"])
        self.assertCountEqual(self.output("query", self.forest, "").split(), before.split())
        self.assertLess(
            len(json.loads(self.forest.read_text())["components"]["Bark"].get("vacant_pools", [])),
            6,
        )

    def test_pooling_a_plain_component_saves_about_what_stats_said(self) -> None:
        before = self.storages(self.forest)
        self.assertIn(
            "Shape: 4 pools, from 2,000.",
            self.output("dedup", "--pool-plain", self.forest, "out.json"),
        )
        after = self.storages("out.json")
        self.assertEqual(after["Place"], before["Place"])
        for name in ("Shape", "Bark"):
            saved = before[name]["bytes"] - after[name]["bytes"]
            self.assertAlmostEqual(saved / before[name]["could_save"], 1, delta=0.2)

        plain = forest()["components"]["Shape"]
        pooled = json.loads((self.dir / "out.json").read_text())["components"]["Shape"]
        values = {pool["index"]: pool["value"] for pool in pooled["pools"]}
        self.assertEqual(
            [(id, values[pool]) for id, pool in pooled["rows"].items()], list(plain["rows"].items())
        )
        self.assertEqual((pooled["inheritance"], pooled["disabled"]), ("shared", ["7v0"]))


class Serving(CommandTest):
    def serve(self, *arguments: str | Path) -> Served:
        return Served(self, PROGRAM, "serve", "--port", "0", *arguments, by_signal=True)

    def test_it_is_read_only_by_default_and_says_when_its_port_is_taken(self) -> None:
        server = self.serve(self.forest, "--json")
        self.assertEqual(server.value("9v0", "Place"), 9)
        self.assertEqual(server.ask("DELETE", "/entities/9v0").error, (403, "read_only"))
        result = self.run_tarn("serve", SAMPLE, f"--port={server.port}")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"port {server.port}: Address already in use", result.stderr)
        self.assertEqual(server.stop(), "")

    def test_only_an_explicit_save_changes_the_file_and_it_keeps_its_format(self) -> None:
        file = self.forest.rename(self.dir / "json-inside.save")
        file.chmod(0o600)
        original = file.read_bytes()
        server = self.serve(file, "--write")
        self.assertEqual(server.ask("PUT", "/entities/1v0/components/Place", -1).status, 200)
        self.assertEqual(file.read_bytes(), original)
        self.assertEqual(server.ask("POST", "/save").status, 204)
        self.assertEqual(server.ask("PUT", "/entities/2v0/components/Place", -2).status, 200)
        (self.dir / "json-inside.unsaved.save").write_text("an earlier one")
        aside = self.dir / "json-inside.unsaved-2.save"
        self.assertEqual(server.interrupt(), f"tarn: kept 1 unsaved edit in {aside}\n")
        self.assertEqual((self.places(file), self.places(aside)), ((-1, 2), (-1, -2)))
        self.assertEqual(aside.stat().st_mode & 0o777, 0o600)

    @staticmethod
    def places(file: Path) -> tuple[int, int]:
        rows = json.loads(file.read_text())["components"]["Place"]["rows"]
        return rows["1v0"], rows["2v0"]

    def test_it_needs_a_token_unless_it_is_told_not_to(self) -> None:
        def status_without_token(server: Served) -> int:
            return server.ask("GET", "/health", Authorization="").status

        self.assertEqual(status_without_token(self.serve(self.forest)), 401)
        self.assertEqual(status_without_token(self.serve(self.forest, "--no-token")), 200)
        with unittest.mock.patch.dict(os.environ, TARN_TOKEN="fixed"):
            self.assertEqual(self.serve(self.forest).token, "fixed")

    def test_its_figures_are_those_of_stats(self) -> None:
        printed = json.loads(self.run_tarn("stats", self.forest, "--json").stdout)
        self.assertEqual(self.serve(self.forest).get("/stats?distinct"), printed)

    def test_a_file_that_another_program_has_written_is_not_replaced(self) -> None:
        ours, theirs = self.serve(self.forest, "--write"), self.serve(self.forest, "--write")
        theirs.ask("PUT", "/entities/2v0/components/Place", -2)
        self.assertEqual(theirs.ask("POST", "/save").status, 204)
        ours.ask("PUT", "/entities/1v0/components/Place", -1)
        for path in ("/save", f"/save?as={self.forest.name}"):
            self.assertEqual(ours.ask("POST", path).error, (409, "save_conflict"))
        for name in ("", "sub/a.json", ".hidden", "a%00b", "table.csv"):
            self.assertEqual(ours.ask("POST", f"/save?as={name}").error, (422, "bad_name"), name)
        self.assertEqual(ours.ask("POST", "/save?as=mine.json").status, 204)
        self.assertEqual(ours.get("/health")["title"], "mine.json")
        ours.ask("PUT", "/entities/1v0/components/Place", -3)
        self.assertEqual(ours.ask("POST", "/save").status, 204)
        self.assertEqual(self.places(self.forest), (1, -2))
        self.assertEqual(self.places(self.dir / "mine.json"), (-3, 2))

    def test_a_reload_takes_the_new_file_or_changes_nothing(self) -> None:
        server = self.serve(self.forest, "--write")
        server.ask("PUT", "/entities/1v0/components/Place", -1)
        before = server.get("/health")
        self.forest.write_text("{")
        self.assertEqual(server.ask("POST", "/reload").error, (500, "failed"))
        self.assertEqual((server.get("/health"), server.value("1v0", "Place")), (before, -1))
        self.forest.write_bytes(SAMPLE.read_bytes())
        self.assertEqual(server.ask("POST", "/reload").status, 204)
        after = server.get("/health")
        self.assertNotEqual(after["session"], before["session"])
        self.assertEqual(after["unsaved_edits"], 0)
        self.assertIn("Mixed", server.get("/entities/4v0")["components"])
        self.assertEqual(server.ask("POST", "/save").status, 204)

    def test_a_save_that_would_not_load_again_leaves_the_file_alone(self) -> None:
        file = self.dir / "sample.json"
        file.write_bytes(SAMPLE.read_bytes())
        tree: dict[str, Any] = {"branches": []}
        for _ in range(62):
            tree = {"branches": [tree]}
        server = self.serve(file, "--write")
        edit = server.ask("PATCH", "/entities/4v0/components/Mixed", {"tree": tree})
        self.assertEqual(edit.status, 200)
        self.assertRegex(server.ask("POST", "/save").message, "would not load.*nesting")
        self.assertRegex(server.interrupt(), "cannot keep 1 unsaved edit.*still serving")
        self.assertEqual(server.get("/health")["unsaved_edits"], 1)
        self.assertIn("cannot keep 1 unsaved edit", server.stop(status=1))
        self.assertEqual(list(self.dir.glob("*unsaved*")), [])
        self.assertEqual(file.read_bytes(), SAMPLE.read_bytes())


if __name__ == "__main__":
    sys.exit(tap.run(Looking, Comparing, Rewriting, Serving))
