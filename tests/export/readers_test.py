"""Reads exports with DuckDB, pyarrow and Polars, which tools/install-arrow installs.

Usage: readers_test.py TARN UNICODE_DEMO STREAM_MODULE SAMPLE_SAVE parquet|no-parquet
"""

import ctypes
import functools
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import tap

try:
    import duckdb
    import polars
    import pyarrow
    import pyarrow.parquet
except ImportError:
    duckdb = None

TARN, DEMO, MODULE, SAMPLE = (Path(name).resolve() for name in sys.argv[1:5])
SCRIPTS = Path("/usr/share/unicode/Scripts.txt")
SCRATCH = tempfile.TemporaryDirectory()
needs_parquet = unittest.skipUnless(sys.argv[5] == "parquet", "tarn was built without Arrow C++")


def exported(save: Path, extension: str, *options: str) -> str:
    out = str(Path(SCRATCH.name, save.stem + extension))
    subprocess.run([TARN, "export", save, out, *options], capture_output=True, check=True)
    return out


def stream_of(save: Path, batch_rows: int):
    stream = (ctypes.c_void_p * 5)()
    ctypes.CDLL(MODULE).stream_of_save(bytes(save), ctypes.c_size_t(batch_rows), stream)
    return pyarrow.RecordBatchReader._import_from_c(ctypes.addressof(stream))


@functools.cache
def unicode_save() -> Path:
    save = Path(SCRATCH.name, "unicode.tarn")
    subprocess.run([DEMO, "--save", save], capture_output=True, check=True)
    return save


@functools.cache
def all_pooled() -> Path:
    """The sample, with each value that has parts in a pool."""
    save = json.loads(SAMPLE.with_suffix(".json").read_text())
    for name in ("Hero", "Mixed", "Chain", "Position"):
        component = save["components"][name]
        values = component["rows"]
        component |= {
            "storage": "pooled",
            "last_serial": len(values),
            "pools": [
                {"index": at, "serial": at + 1, "value": value}
                for at, value in enumerate(values.values())
            ],
            "rows": {entity: at for at, entity in enumerate(values)},
        }
    file = Path(SCRATCH.name, "pooled.json")
    file.write_text(json.dumps(save))
    return file


class ReaderTest(unittest.TestCase):
    def setUp(self):
        if duckdb is None:
            self.skipTest("DuckDB, pyarrow and Polars are missing: run tools/install-arrow")


class Unicode(ReaderTest):
    def setUp(self):
        super().setUp()
        if not (SCRIPTS.exists() and SCRIPTS.read_bytes().startswith(b"# Scripts-15.0.0")):
            self.skipTest(f"{SCRIPTS} is not that of Unicode 15.0")

    def check_counts(self, file: str, script: str, category: str):
        greek = f"count(*) FILTER ({script} = 'Greek' AND {category} = 'Ll')"
        counts = duckdb.sql(f"SELECT count(*), {greek} FROM '{file}'").fetchone()
        self.assertEqual(counts, (288_767, 188))

    def test_duckdb_counts_the_rows_of_the_csv(self):
        file = exported(unicode_save(), ".csv")
        self.check_counts(file, '"Properties.script"', '"Properties.category"')

    @needs_parquet
    def test_duckdb_and_polars_count_the_rows_of_the_parquet(self):
        file = exported(unicode_save(), ".parquet")
        self.check_counts(file, "Properties.script", "Properties.category")
        frame = polars.read_parquet(file).unnest("Properties")
        self.assertEqual(len(frame.filter(script="Greek", category="Ll")), 188)


class EveryKind(ReaderTest):
    def rows(self) -> list[dict]:
        return stream_of(SAMPLE, 1000).read_all().to_pylist()

    def test_pyarrow_finds_the_stream_valid_and_pooling_changes_no_value(self):
        hero = self.rows()[1]["Hero"]
        self.assertEqual(hero["items"], [("arrow", 30), ("sword", 1)])
        self.assertEqual(hero["state"]["Chasing"], {"prey": "2v0", "speed": 3})
        for save in (SAMPLE, all_pooled()):
            table = stream_of(save, 3).read_all()
            table.validate(full=True)
            self.assertEqual(table.to_pylist(), self.rows())
        home = table.schema.field("Hero").type.field("home").type
        self.assertEqual(home.field("x").type, pyarrow.dictionary("int32", "float32"))

    def test_duckdb_reads_the_stream(self):
        for save in (SAMPLE, all_pooled()):
            table = duckdb.from_arrow(stream_of(save, 3)).to_arrow_table()
            self.assertEqual(table.to_pylist(), self.rows())

    def test_duckdb_reads_batches_that_are_longer_than_its_own(self):
        count = 5000
        ids = [f"{at}v0" for at in range(count)]
        pools = [{"index": at, "serial": at + 1, "value": {"n": at or None}} for at in range(7)]
        team = {"type": "Team", "storage": "pooled", "last_serial": 7, "pools": pools}
        team["rows"] = {ids[at]: at % 7 for at in range(count) if at % 5}
        save = Path(SCRATCH.name, "long.json")
        save.write_text(json.dumps({
            "format": "tarn", "version": 2, "entities": ids, "components": {"Team": team},
            "types": {"Team": {"fields": {"n": {"optional": "int16"}}}},
        }))
        found = duckdb.from_arrow(stream_of(save, 4500)).fetchall()
        wanted = [(ids[at], {"n": at % 7 or None} if at % 5 else None) for at in range(count)]
        self.assertTrue(found == wanted)

    def test_polars_reads_the_stream(self):
        for save in (SAMPLE, all_pooled()):
            self.check_polars(polars.DataFrame(stream_of(save, 3)))

    def check_polars(self, frame):
        """It has no maps, so a Hero looks different."""
        rows = self.rows()
        self.assertEqual(frame["Hero"][1]["wards"], rows[1]["Hero"]["wards"])
        for name in ("entity", "Mixed", "Team", "Likes", "Frozen", "Position"):
            self.assertEqual(frame[name].to_list(), [row[name] for row in rows])

    @needs_parquet
    def test_parquet_holds_what_the_stream_does(self):
        for save in (SAMPLE, all_pooled()):
            file = exported(save, ".parquet")
            self.assertEqual(pyarrow.parquet.read_table(file).to_pylist(), self.rows())
            self.assertEqual(duckdb.read_parquet(file).to_arrow_table().to_pylist(), self.rows())
            self.check_polars(polars.read_parquet(file))

    @needs_parquet
    def test_an_empty_result_has_the_same_columns(self):
        table = pyarrow.parquet.read_table(exported(SAMPLE, ".parquet", "--query", "Hero && !Hero"))
        self.assertEqual((len(table), table.column_names), (0, list(self.rows()[0])))

    def test_csv_keeps_a_null_and_an_empty_text_apart(self):
        frame = polars.read_csv(exported(SAMPLE, ".csv"), infer_schema=False)
        texts = [row["Mixed"] and row["Mixed"]["text"] for row in self.rows()]
        self.assertEqual(frame["Mixed.text"].to_list(), texts)
        self.assertLessEqual({None, ""}, set(texts))


if __name__ == "__main__":
    with SCRATCH:
        sys.exit(tap.run(Unicode, EveryKind))
