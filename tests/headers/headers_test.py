"""Checks that includes follow the layout, and that each public header compiles alone.

Usage: headers_test.py PROJECT_ROOT BUILD_DIR

The compiler and flags are the build's. Headers are compiled in chains, each after one that it
includes anyway. That proves of each what a compiler run of its own would, in a third of the runs.
"""

import functools
import os
import re
import subprocess
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path

import tap
from compile_commands import read_commands

ROOT = Path(sys.argv[1]).resolve()
PUBLIC = ROOT / "include" / "tarn"
HEADERS = sorted([*PUBLIC.rglob("*.hpp"), *PUBLIC.rglob("*.h")])
ENTRY_HEADERS = [*sorted(PUBLIC.glob("*.h*")), PUBLIC / "testing" / "conformance.hpp"]

# A file includes only from its own folder and the public headers of those before it.
LAYOUT = ("core", "storage", "graph", "state", "align", "query", "ledger", "schedule", "lifecycle",
          "reflect", "changes", "c", "io", "export", "inspect", "explorer", "testing")
# Any other header at the top belongs to the folder of its name.
TOP_HEADERS = {"fwd.hpp": "core", "tarn.hpp": "ledger", "keys.hpp": "ledger", "tarn.h": "c"}
# What a folder may name beside the standard library and Boost's header-only parts.
OPTIONAL = {"boost/json": {"io", "explorer"}, "boost/beast": {"explorer"},
            "boost/asio": {"explorer"}, "gtest/": {"testing"}, "oneapi/": {"core"}}

# Those of Qt, windows.h and X11 that are ordinary words. Each becomes what no code can contain.
FOREIGN_MACROS = [f"{name} @" for name in (
    "emit", "slots", "signals", "foreach", "forever",
    "min(a, b)", "max(a, b)", "near", "far", "small", "interface", "pascal", "cdecl", "hyper",
    "IN", "OUT", "ERROR", "DELETE", "OPTIONAL", "CONST", "Yield()", "GetObject", "GetMessage",
    "None", "Bool", "Status", "True", "False", "Success", "Always", "Above", "Below", "Complex",
    "Convex", "Unsorted", "Expose", "KeyPress", "CurrentTime", "BadValue", "BadAlloc",
)]

INCLUDE = re.compile(r'(?m)^#\s*include ([<"])(\S+)[>"]')
# Any source that uses `tarn` alone would serve.
COMMAND = read_commands(Path(sys.argv[2]))[ROOT / "tests" / "compile_fail" / "ledger.cpp"]


def folder_of(file: Path) -> str:
    first = file.relative_to(PUBLIC if file.is_relative_to(PUBLIC) else ROOT / "lib").parts[0]
    return TOP_HEADERS.get(first, first.removesuffix(".hpp"))


def misplaced_includes(file: Path, text: str) -> list[str]:
    """Those in `text` that `file` may not have."""
    folder = folder_of(file)
    is_public = file.is_relative_to(PUBLIC)

    def allowed(opening: str, name: str) -> bool:
        if opening == '"':
            return not is_public and "/" not in name
        if name.startswith("tarn/"):
            return LAYOUT.index(folder_of(PUBLIC.parent / name)) <= LAYOUT.index(folder)
        return all(folder in users and (folder == "testing" or not is_public)
                   for prefix, users in OPTIONAL.items() if name.startswith(prefix))

    return [name for opening, name in INCLUDE.findall(text) if not allowed(opening, name)]


def include_lines(headers: list[Path]) -> str:
    return "".join(f"#include <{header.relative_to(PUBLIC.parent)}>\n" for header in headers)


def include(headers: list[Path], *flags: str, then: str = "") -> str:
    """What the compiler says about a source that includes these."""
    result = subprocess.run(
        [COMMAND.compiler, *COMMAND.flags, *flags, "-fsyntax-only", "-x", "c++", "-"],
        input=include_lines(headers) + then, cwd=COMMAND.directory,
        env={**os.environ, "LC_ALL": "C"}, capture_output=True, text=True, check=False,
    )
    return result.stderr or ("it failed" if result.returncode else "")


@functools.cache
def reach(header: Path) -> frozenset[Path]:
    """Itself, and the public headers that it brings in."""
    names = [name for _, name in INCLUDE.findall(header.read_text("utf-8"))]
    return frozenset([header]).union(
        *(reach(PUBLIC.parent / name) for name in names if name.startswith("tarn/")))


def chains() -> Iterator[list[Path]]:
    """Every header once. Each reaches those before it in its chain."""
    left = sorted(HEADERS, key=lambda header: -len(reach(header)))
    while left:
        chain = left[:1]
        for header in left[1:]:
            if header in reach(chain[0]):
                chain.insert(0, header)
        left = [header for header in left if header not in chain]
        yield chain


class Layout(unittest.TestCase):
    def test_each_file_includes_only_from_the_folders_before_its_own(self) -> None:
        files = HEADERS + sorted((ROOT / "lib").rglob("*.[ch]pp"))
        found = {str(file): misplaced_includes(file, file.read_text("utf-8")) for file in files}
        self.assertEqual({file: names for file, names in found.items() if names}, {})

    def test_no_program_includes_a_private_header_of_the_library(self) -> None:
        private = {f"{file.parent.name}/{file.name}" for file in (ROOT / "lib").rglob("*.hpp")}
        self.assertIn("explorer/router.hpp", private)
        found = [(str(file), name) for top in ("tools", "bench", "docs")
                 for file in (ROOT / top).rglob("*.[ch]pp")
                 for _, name in INCLUDE.findall(file.read_text("utf-8"))
                 if not name.startswith("tarn/") and "/".join(name.split("/")[-2:]) in private]
        self.assertEqual(found, [])

    def test_each_kind_of_wrong_include_is_caught(self) -> None:
        for file, line in (
            ("include/tarn/state/world.hpp", "<tarn/ledger/ledger.hpp>"),
            ("include/tarn/query/query.hpp", "<tarn/tarn.hpp>"),
            ("include/tarn/tarn.hpp", "<tarn/reflect.hpp>"),
            ("include/tarn/io/json.hpp", "<boost/json.hpp>"),
            ("lib/reflect/type.cpp", '"../io/text.hpp"'),
            ("lib/io/shapes.cpp", '"../reflect/type_graph.hpp"'),
            ("lib/explorer/call.cpp", '"io/bytes.hpp"'),
            ("lib/reflect/type.cpp", "<boost/json/value.hpp>"),
        ):
            self.assertEqual(misplaced_includes(ROOT / file, f"#include {line}"), [line[1:-1]])


class Headers(unittest.TestCase):
    def test_each_that_a_program_includes_compiles_alone(self) -> None:
        said = "".join(include([header]) for header in ENTRY_HEADERS)
        self.assertFalse(said, said)

    @unittest.skipUnless(os.environ.get("TARN_THOROUGH"), "it takes TARN_THOROUGH=1")
    def test_each_compiles_alone(self) -> None:
        said = "".join(include(chain) for chain in chains())
        self.assertFalse(said, said)

    def test_all_compile_after_the_macros_of_qt_windows_and_x11(self) -> None:
        names = {name for header in HEADERS
                 for _, name in INCLUDE.findall(header.read_text("utf-8"))}
        # What the macros do to other libraries is not tarn's to mend, so those come first.
        text = "".join(f"#include <{name}>\n" for name in sorted(names)
                       if not name.startswith(("tarn/", "tarn needs")))
        text += "".join(f"#define {macro}\n" for macro in FOREIGN_MACROS)
        said = include([], then=text + include_lines(HEADERS))
        self.assertFalse(said, said)

    def test_too_old_a_standard_gets_one_message(self) -> None:
        for header in ENTRY_HEADERS:
            if header.name == "fwd.hpp":  # it is good C++17
                continue
            said = include([header], "-std=c++17", then="tarn::Ledger ledger;")
            errors = re.findall(r"error: (.*)", said)
            self.assertEqual(len(errors), 1, said)
            self.assertIn("tarn needs C++20", errors[0])


if __name__ == "__main__":
    sys.exit(tap.run(Layout, Headers))
