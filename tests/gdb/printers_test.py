"""Checks the pretty-printers on a core file of subject.cpp, and reports in TAP.

Usage: printers_test.py PRINTERS SUBJECT
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tap

SHIP = (
    "0v1 = {Position = {x = 1, y = 2}, Anchor = {depth = 30}, Paint (pool 0) = {colour = 7}, "
    '{anonymous}::Label = {text = "Argo"}}'
)
LEDGER = (
    "tarn::Ledger with 3 entities = {"
    "Position = tarn::Component with 2 rows = {[0] = {x = 1, y = 2}, [1] = {x = 3, y = 4}}, "
    "Anchor = tarn::StableComponent with 1 row = {[0] = {depth = 30}}, "
    "Paint = tarn::PooledComponent with 2 rows in 1 pool = "
    "{[0] (pool 0) = {colour = 7}, [1] (pool 0) = {colour = 7}}, "
    '{anonymous}::Label = tarn::Component with 1 row = {[0] = {text = "Argo"}}, '
    "Frozen = tarn::Component with 1 row = {[1] = {}}, "
    "Seat = tarn::IndexedComponent with 1 row = {[1] = {number = 12}}, "
    "tarn::ChildOf = 1 link = {[1 -> 0] = {}}, "
    "Likes = 2 links = {[1 -> 2] = {amount = 5}, [1 -> 0] = {amount = 6}}, "
    "Loud = tarn::SparseIntSet with 1 id = {2}, "
    "Bites = 1 link = {[2 -> 1] = <not shown>}, "
    "Position (resource) = {x = 8, y = 9}}"
)


def paints(pools):
    return (
        f"tarn::PooledComponent with {pools} rows in {pools} pools = "
        f"{{[{pools - 1}] (pool {pools - 1}) = {{colour = {pools - 1}}}, "
        "[1] (pool 1) = {colour = 1}...}"
    )


def three_pages():
    ids = list(range(10, 9010))
    ids[4096], ids[4097] = ids[4097], ids[4096]
    return "tarn::SparseIntSet with 9000 ids = {" + ", ".join(map(str, ids)) + "}"


# The arguments of `print`, and what it must show.
CASES = {
    "ship": "0v1",
    "null": "null",
    "empty_set": "tarn::SparseIntSet with 0 ids",
    "strays": "tarn::SparseIntSet with 3 ids = {5, 4000000000, 1}",
    "-elements unlimited -- pages": three_pages(),
    "-elements 2 -- one_byte": paints(3),
    "-elements 2 -- two_bytes": paints(300),
    "-elements 2 -- four_bytes": paints(66000),
    "ledger": LEDGER,
    "source": "tarn::Ledger with 0 entities",
    "ref": SHIP,
    "$tarn_entity(alias, 0)": SHIP,
    "$tarn_entity(ledger, sailor)": (
        "1v0 = {Position (disabled) = {x = 3, y = 4}, Paint (pool 0) = {colour = 7}, Frozen = {}, "
        "Seat = {number = 12}, tarn::ChildOf -> 0v1 = {}, Likes -> 2v0 = {amount = 5}, "
        "Likes -> 0v1 = {amount = 6}}"
    ),
    "$tarn_entity(ledger, parrot)": "2v0 = {Loud = <not shown>, Bites -> 1v0 = <not shown>}",
    "$tarn_entity(ledger, stale)": "0v0 (dead)",
    "$tarn_entity(ledger, null)": "null",
    "$tarn_entity(&map, 4500)": "4500v0 = {Position = {x = 45, y = 0}}",
    "$tarn_entity(map, 70)": "No entity has the index 70.",
    "$tarn_entity(map, 5000)": "No entity has the index 5000.",
    "$tarn_entity(ship, 0)": "The first argument must be a tarn::Ledger, not const tarn::Entity.",
    "*(tarn::Ledger *) &ship": "<Cannot access memory at address ...>",  # as if not yet constructed
}


def gdb(commands, *files):
    """Its output and its errors, in order."""
    options = [word for command in commands for word in ("-ex", command)]
    return subprocess.run(
        ["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", *options, *files],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    ).stdout


def results(printers, subject):
    if not shutil.which("gdb"):
        yield "the printers # SKIP gdb is not installed", []
        return
    with tempfile.TemporaryDirectory() as scratch:
        core = Path(scratch, "core")
        log = gdb(["break inspect_here", "run", f"generate-core-file {core}"], subject)
        yield "gdb writes a core file", [] if core.exists() else [log]
        prints = [command for case in CASES for command in ("echo @@@", f"print {case}")]
        answers = gdb([f"source {printers}", "up", *prints], subject, core).split("@@@")[1:]
    for (case, expected), answer in zip(CASES.items(), answers, strict=True):
        shown = re.sub(r"^\$\d+ = ", "", answer.strip())
        shown = shown.replace("(anonymous namespace)", "{anonymous}")  # as clang and g++ write it
        shown = re.sub(r"0x[0-9a-f]+", "...", shown)
        yield f"print {case}", [] if shown == expected else [f"{shown}\nshould be\n{expected}"]


if __name__ == "__main__":
    sys.exit(tap.report(results(*sys.argv[1:])))
