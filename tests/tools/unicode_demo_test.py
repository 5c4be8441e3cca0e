"""Runs the Unicode demo as a user would. Usage: unicode_demo_test.py PROGRAM"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import tap
from served import Served

# A made-up database of 16 code points in 6 pools. U+0030 is in none of the other three files.
DATABASE = {
    "UnicodeData.txt": """\
0028;OPENER;Ps;0;ON;;;;;Y;;;;;
0030;NOUGHT;Nd;0;EN;;0;0;0;N;;;;;
0041;BIG ONE;Lu;0;L;;;;;N;;;;0061;
0061;SMALL ONE;Ll;0;L;;;;;N;;;0041;;0041
0062;SMALL TWO;Ll;0;L;;;;;N;;;;;
0301;TICK;Mn;230;NSM;;;;;N;;;;;
20000;<Block, First>;Ll;0;L;;;;;N;;;;;
20009;<Block, Last>;Ll;0;L;;;;;N;;;;;
""",
    "Scripts.txt": """\
# Made up \u00a9 \U0001f600
0041        ; Lakeside # one
0061..0062  ; Lakeside
0028        ; Common
0301        ; Common
20000..2FFFF; Old_Hill
""",
    "LineBreak.txt": "0028;OP\n0041..007A;AL\n0301;CM\n20000..20009;ID\n",
    "EastAsianWidth.txt": "0041..007A;Na\n20000..20009;W\n",
}
DEBIAN = Path("/usr/share/unicode")


def entry(code: str, name: str = "X", category: str = "Lo", combining: str = "0") -> str:
    return f"{code};{name};{category};{combining};L;;;;;N;;;;;\n"


def run_demo(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.argv[1], *arguments], capture_output=True, encoding="utf-8", check=False
    )


def rows(output: str) -> list[list[str]]:
    """The cells of every table."""
    return [re.split(" {2,}", line.strip()) for line in output.splitlines() if line[:2] == "  "]


def listed(output: str) -> list[str]:
    return re.findall(r"U\+(\w+)", output)


class DemoTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)
        for name, text in DATABASE.items():
            (self.dir / name).write_text(text, encoding="utf-8")

    def output(self, *arguments: str) -> str:
        result = run_demo("--dir", self.dir, *arguments)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def assert_refused(self, status: int, message: str, *arguments: str) -> None:
        result = run_demo("--dir", self.dir, *arguments)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.assertIn(message, result.stderr)


class Results(DemoTest):
    def test_ranges_are_expanded_and_equal_records_merged(self) -> None:
        output = self.output()
        self.assertIn("Loaded 16 code points", output)
        self.assertIn("merged away 10 duplicates and left 6 pools", output)

    def test_pools_come_largest_first_with_every_property_and_default(self) -> None:
        pools = [row for row in rows(self.output()) if row[0].isdigit()]
        self.assertEqual(pools[0], ["10", "Old_Hill", "Ll", "0", "L", "no", "ID", "W"])
        self.assertEqual(pools[1], ["2", "Lakeside", "Ll", "0", "L", "no", "AL", "Na"])
        self.assertIn(["1", "Common", "Ps", "0", "ON", "yes", "OP", "N"], pools)
        self.assertIn(["1", "Common", "Mn", "230", "NSM", "no", "CM", "N"], pools)
        self.assertIn(["1", "Unknown", "Nd", "0", "EN", "no", "XX", "N"], pools)

    def test_the_ledger_is_saved_in_the_format_of_the_extension(self) -> None:
        self.assertIn("Saved the ledger", self.output("--save", str(self.dir / "all.json")))
        components = json.loads((self.dir / "all.json").read_bytes())["components"]
        self.assertEqual(components["Name"]["rows"]["0v0"], {"text": "OPENER"})
        self.assertEqual([len(components["Properties"][part]) for part in ("rows", "pools")], [16, 6])
        self.output("--save", str(self.dir / "all.tarn"))
        self.assertEqual((self.dir / "all.tarn").read_bytes()[:5], b"\x89TARN")

    def test_the_ledger_is_served_in_the_explorer(self) -> None:
        demo = Served(self, sys.argv[1], "--dir", self.dir, "--serve", "--port=0", by_signal=True)
        found = demo.get("/entities?query=Properties.script==Lakeside")["items"]
        self.assertEqual([item["label"] for item in found], ["BIG ONE", "SMALL ONE", "SMALL TWO"])
        self.assertEqual(demo.get("/components/Properties/pools")["total"], 6)
        self.assert_refused(2, "--port needs --serve", "--port=0")

    def test_a_save_that_fails_is_reported(self) -> None:
        result = run_demo("--dir", self.dir, "--save", self.dir / "absent" / "all.json")
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot write", result.stderr)

    def test_script_and_category_work_alone_and_together(self) -> None:
        self.assertEqual(listed(self.output("--script", "Lakeside")), ["0041", "0061", "0062"])
        self.assertIn("With category Ll: 12 code points", self.output("--category", "Ll"))
        both = self.output("--script=Lakeside", "--category=Ll")
        self.assertEqual(rows(both)[-2:], [["U+0061", "SMALL ONE", "a"], ["U+0062", "SMALL TWO", "b"]])

    def test_names_match_in_any_case_and_spacing(self) -> None:
        output = self.output("--script", "old HILL", "--category", "lL")
        self.assertIn("With script Old_Hill and category Ll: 10 code points", output)
        self.assertIn(["U+20000", "<Block>", "\U00020000"], rows(output))

    def test_a_long_list_is_cut_short_unless_all_is_asked_for(self) -> None:
        self.assertIn("and 4 more", self.output("--category", "Ll"))
        self.assertEqual(len(listed(self.output("--category", "Ll", "--all"))), 12)

    def test_no_match_is_an_answer(self) -> None:
        self.assertIn(": 0 code points", self.output("--script", "Common", "--category", "Lu"))

    def test_unicode_15_gives_the_known_figures(self) -> None:
        scripts = DEBIAN / "Scripts.txt"
        if not (scripts.exists() and scripts.read_bytes().startswith(b"# Scripts-15.0.0")):
            self.skipTest(f"{DEBIAN} does not hold Unicode 15.0")
        output = run_demo("--script", "Greek", "--category", "Ll").stdout
        self.assertIn("Loaded 288,767 code points", output)
        self.assertIn("left 1,124 pools", output)
        self.assertIn(": 188 code points", output)
        size = int(re.findall(r"(\d+) bytes in size", output)[0])
        plain, _, merged = (int(row[2].replace(",", "")) for row in rows(output)[1:4])
        self.assertGreater(plain, 288_767 * size)
        self.assertLess(merged, 288_767 * 14)


class Arguments(DemoTest):
    def test_help_needs_no_data(self) -> None:
        result = run_demo("--dir", self.dir / "absent", "--help")
        self.assertEqual(result.returncode, 0)
        self.assertIn("--script NAME", result.stdout)

    def test_an_unknown_value_is_refused_with_those_like_it(self) -> None:
        self.assert_refused(2, "unknown script 'Lake'; try Lakeside\n", "--script", "Lake")
        self.assert_refused(2, "unknown category 'z'; try Zl, Zp, Zs\n", "--category", "z")
        self.assert_refused(2, "try Common, Lakeside, Old_Hill, Unknown", "--script", "Elvish")

    def test_a_wrong_command_line_is_refused(self) -> None:
        self.assert_refused(2, 'unknown option "--colour"', "--colour")
        self.assert_refused(2, "--script needs a value", "--script")
        self.assert_refused(2, "--script needs a value", "--script", "--category", "Ll")
        self.assert_refused(2, "--category is given twice", "--category=Ll", "--category=Lu")
        self.assert_refused(2, "`tarn export`", "--save", str(self.dir / "table.csv"))


class Files(DemoTest):
    def assert_malformed(self, name: str, cases: dict[str, str]) -> None:
        for text, message in cases.items():
            with self.subTest(text):
                (self.dir / name).write_text(text, encoding="utf-8")
                self.assert_refused(1, f"{self.dir / name}:{message}")

    def test_files_as_people_save_them_read_like_clean_ones(self) -> None:
        clean = self.output("--category", "Ll")
        forms = {
            "BOM": lambda text: text.encode("utf-8-sig"),
            "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
            "CR": lambda text: text.replace("\n", "\r").encode(),
            "UTF-16 LE": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
            "UTF-16 BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
            "UTF-16 LE, no mark": lambda text: text.encode("utf-16-le"),
            "UTF-16 BE, no mark": lambda text: text.encode("utf-16-be"),
            "Windows-1252": lambda text: text.encode("cp1252", "replace"),
            "blank lines": lambda text: ("\n" + text.replace("\n", "\n \t\n\n")).encode(),
            "spaces": lambda text: text.replace("\n", " \t\n ").replace(";", " ; ").encode(),
            "no last line end": lambda text: text.rstrip().encode(),
        }
        for form, save in forms.items():
            with self.subTest(form):
                for name, text in DATABASE.items():
                    (self.dir / name).write_bytes(save(text))
                self.assertEqual(self.output("--category", "Ll"), clean)

    def test_each_missing_file_is_named(self) -> None:
        for name in reversed(DATABASE):
            (self.dir / name).unlink()
            self.assert_refused(1, f"{self.dir / name}: No such file")

    def test_what_is_not_a_text_file_is_refused(self) -> None:
        file = self.dir / "Scripts.txt"
        file.write_bytes(b"\x1f\x8b\x08\x00\x00")
        self.assert_refused(1, f"{file}: not UTF-8 or UTF-16 text")
        file.write_bytes("0041;Lakeside\n".encode("utf-16")[:-1])
        self.assert_refused(1, f"{file}: ends in the middle of a UTF-16 character")
        file.unlink()
        file.mkdir()
        self.assert_refused(1, f"{file}: Is a directory")

    def test_a_malformed_entry_is_named_with_its_line(self) -> None:
        self.assert_malformed("UnicodeData.txt", {
            "# nothing\n": " holds no data",
            entry("0041") + "\r\n# note\r\n0042;CUT;L": "4: expected 15 fields separated by ';', found 3",
            entry("00G1"): "1: '00G1' is not a code point",
            entry("-41"): "1: '-41' is not a code point",
            entry(""): "1: '' is not a code point",
            entry("0041", name=""): "1: the name is empty",
            entry("0041", category="Lx"): "1: the general category is 'Lx', not one of Lu, Ll",
            entry("0041", combining="256"): "1: the combining class is '256', not a number",
            entry("0041").replace(";L;", ";;"): "1: the bidi class is ''",
            entry("0041").replace(";N;", ";yes;"): "1: the mirrored flag is 'yes'",
            entry("0041") + entry("0041"): "2: U+0041 is already given on line 1",
        })

    def test_first_and_last_lines_must_pair_up(self) -> None:
        first, last = entry("0100", "<A, First>"), entry("0105", "<A, Last>")
        unclosed = "1: the First line of '<A>' has no Last line"
        self.assert_malformed("UnicodeData.txt", {
            first: unclosed,
            first + entry("0101") + last: unclosed,
            first + first + last: unclosed,
            first + entry("0105", "<B, Last>"): unclosed,
            last: "1: the Last line of '<A>' has no First line",
            first + entry("0105", "<A, Last>", "Lu"): "2: the First and Last lines of '<A>' disagree",
            first + entry("00FF", "<A, Last>"): "2: the range from U+0100 to U+00FF runs backwards",
            first + entry("FFFFFFFF", "<A, Last>"): "2: 'FFFFFFFF' is not a code point",
            entry("0103") + first + last: "3: U+0103 is already given on line 1",
        })

    def test_huge_reversed_and_overlapping_ranges_are_refused(self) -> None:
        self.assert_malformed("Scripts.txt", {
            "0000..110000;A": "1: '110000' is not a code point",
            "0000..100000041;A": "1: '100000041' is not a code point",
            "0050..0041;A": "1: the range from U+0050 to U+0041 runs backwards",
            "0041..0050;A\n0050..0060;B": "2: U+0050 is already given on line 1",
            "0045;A\n0070;A\n0041..0050;B": "3: U+0045 is already given on line 1",
            "0041..0042..0043;A": "1: '0041..0042..0043' is not a range",
            "0041..;A": "1: '' is not a code point",
        })

    def test_a_value_is_one_word_with_one_spelling(self) -> None:
        self.assert_malformed("Scripts.txt", {
            "0041;\x1b[2J": "1: the script is '\\x1B[2J', not a word",
            "0041;Lakeside\n0042;LAKESIDE": "2: 'LAKESIDE' is spelled 'Lakeside' above",
        })


if __name__ == "__main__":
    sys.exit(tap.run(Results, Arguments, Files))
