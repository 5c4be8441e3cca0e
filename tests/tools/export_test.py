"""Tests `tarn export` to CSV, and `tarn pools`. Usage: export_test.py PROGRAM SAMPLE_SAVE"""

import csv
import json
import os
import resource
import signal
import subprocess
import sys

from command_test import PROGRAM, SAMPLE, SIZE, CommandTest

import tap


class Exporting(CommandTest):
    def table(self, *arguments) -> list[dict[str, str]]:
        result = self.run_tarn("export", *arguments, "out.CSV")
        self.assertEqual(result.returncode, 0, result.stderr)
        with open(self.dir / "out.CSV", encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def save_of(self, name: str, kind, values: list) -> str:
        ids = [f"{index}v0" for index in range(len(values))]
        components = {name: {"type": kind, "rows": dict(zip(ids, values, strict=True))}}
        save = {"format": "tarn", "version": 2, "entities": ids, "components": components}
        (self.dir / "made.json").write_text(json.dumps(save))
        return "made.json"

    def test_a_query_chooses_the_rows_and_not_the_columns(self):
        self.assertEqual(
            self.output("export", self.forest, "out.csv", "--query", "Place == 7"),
            "Wrote 1 row to out.csv: 66 bytes.\n",
        )
        header = b"entity,Place,Shape,Bark\r\n"
        self.assertEqual(
            (self.dir / "out.csv").read_bytes(),
            header + b'7v0,7,"[3, 3, 3, 3, 3, 3, 3, 3]",bark 1\r\n',
        )
        report = self.json("export", self.forest, "out.csv", "--query=Place < 0")
        self.assertEqual(report, {"rows": 0, "bytes_out": len(header)})
        self.assertEqual(len(self.table(self.forest)), SIZE)

    def test_fields_become_columns_and_containers_json(self):
        rows = {row["entity"]: row for row in self.table(SAMPLE.with_name("version2.tarn"))}
        for entity, column, text in [
            ("0v1", "Mixed.high", "18446744073709551615"),
            ("0v1", "Mixed.small", "-128"),
            ("0v1", "Mixed.real", "-Inf"),
            ("0v1", "Mixed.text", r"not \xFF UTF-8"),
            ("0v1", "Mixed.friends", '["7v0", "3v0", null, "99v1"]'),
            ("5v0", "Position.position.x", "0.1"),
            ("5v0", "Position.position.y", "5.0"),
            ("5v0", "Likes", '[{"target": "1v0", "value": {"amount": 4}}]'),
            ("5v0", "Health.invulnerable", ""),
            ("5v0", "Frozen", "false"),
            ("6v0", "Identity.name", 'Orc "guérisseur"\n'),
            ("1v0", "Hero.items", '{"arrow": 30, "sword": 1}'),
            ("1v0", "Hero.state.Chasing.prey", "2v0"),
            ("1v0", "Hero.state.Idle", ""),
            ("1v0", "Chain.next", '{"length": 2, "next": null, "forks": {}}'),
        ]:
            self.assertEqual(rows[entity][column], text, column)
        numbered = self.save_of("Map", {"map": "float32", "key": "int8"}, [{"-1": "NaN"}])
        self.assertEqual(json.loads(self.table(numbered)[0]["Map"]), {"-1": "NaN"})

    def test_what_was_altered_is_reported(self):
        result = self.run_tarn("export", SAMPLE, "out.csv")
        self.assertRegex(result.stderr, "^tarn: warning: Mixed has bytes that are not UTF-8.*\n$")

    def test_text_that_a_spreadsheet_would_run_stays_text(self):
        risky = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "'=1", "\uff1d1", '=","']
        harmless = ["1-1", "'tis", "a;=1", " padded ", "two\r\nlines", ""]
        rows = self.table(self.save_of("=Name", "string", risky + harmless))
        self.assertEqual([row["'=Name"] for row in rows], ["'" + text for text in risky] + harmless)
        self.assertTrue((self.dir / "out.CSV").read_bytes().endswith(b',""\r\n'))

    def test_standard_output_gets_the_file_and_nothing_else(self):
        for command, name in (("export", "named.csv"), ("convert", "named.tarn")):
            self.output(command, self.forest, name)
            with open(self.dir / "redirected", "wb") as out:
                words = [PROGRAM, command, self.forest, "/dev/stdout"]
                subprocess.run(words, stdout=out, check=True)
            self.assertEqual((self.dir / "redirected").read_bytes(), (self.dir / name).read_bytes())

    def test_a_failed_export_leaves_the_old_file(self):
        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

        for name in ("old.csv", "old.parquet"):
            (self.dir / name).write_text("old")
            result = subprocess.run(
                [PROGRAM, "export", self.forest, name],
                cwd=self.dir, preexec_fn=fill_the_disk, capture_output=True, text=True, check=False,
            )
            self.assertEqual(result.returncode, 1)
            if name == "old.parquet" and os.environ["TARN_PARQUET"] == "false":
                self.assertIn("Install Arrow C++ (conda-forge's libparquet", result.stderr)
            else:
                self.assertEqual(result.stderr, f"tarn: cannot write {name}: File too large\n")
            self.assertEqual((self.dir / name).read_text(), "old")
        self.assertCountEqual(os.listdir(self.dir), ["forest.json", "old.csv", "old.parquet"])

    def test_a_wrong_name_or_query_writes_nothing(self):
        original = self.forest.read_bytes()
        (self.dir / "link.csv").symlink_to(self.forest)
        for arguments, words in [
            (["export", self.forest, "link.csv"], "is the save itself"),
            (["export", "link.csv", "./link.csv"], "is the save itself"),
            (["export", self.forest, "b.json"], "`tarn convert` writes saves"),
            (["export", self.forest, "-"], "give /dev/stdout"),
            (["export", self.forest, "b.xlsx"], "a .csv or a .parquet file"),
            (["export", self.forest, "b.csv", "--query", "Plaice"], "column 1 of the query"),
            (["convert", self.forest, "b.csv"], "`tarn export`"),
            (["convert", self.forest, "b.Parquet"], "`tarn export`"),
            (["dedup", self.forest, "b.csv.gz"], "`tarn export`"),
        ]:
            result = self.run_tarn(*arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""), arguments)
            self.assertIn(words, result.stderr)
        self.assertCountEqual(os.listdir(self.dir), ["forest.json", "link.csv"])
        self.assertEqual(self.forest.read_bytes(), original)


class Pools(CommandTest):
    def test_they_come_largest_first_with_their_values(self):
        self.output("dedup", self.forest, self.forest)
        found = self.json("pools", self.forest, "bark")
        self.assertEqual(
            [(pool["size"], pool["pinned"], pool["value"]) for pool in found["items"]],
            [(667, False, "bark 0"), (667, False, "bark 1"), (665, False, "bark 2"),
             (1, True, "bark 2")],
        )
        lines = self.output("pools", self.forest, "Bark", "--limit", "1").splitlines()
        self.assertEqual(lines[0], "Bark has 4 pools for 2,000 entities.")
        self.assertRegex(lines[-1], rf'^ +667  {found["items"][0]["id"]} .* "bark 0"$')
        self.assertEqual(len(lines), 4)

    def test_a_type_that_has_none_is_refused(self):
        for name, words in (("Place", "Place is not pooled; try Bark"), ("Brak", "there is no")):
            result = self.run_tarn("pools", self.forest, name)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(words, result.stderr)


if __name__ == "__main__":
    sys.exit(tap.run(Exporting, Pools))
