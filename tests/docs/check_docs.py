"""Checks README.md and docs/ against the examples and the tree, and reports in TAP.

Usage: check_docs.py PROJECT_ROOT
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import tap

FENCED_BLOCK = re.compile(r"^ *```(\S*)[^\n]*\n(.*?)^ *``` *$", re.MULTILINE | re.DOTALL)
INLINE_CODE = re.compile(r"`[^`]*`")
LINK = re.compile(r"\]\(<?([^)\s>]+)|^\[[^\]]+\]: +(\S+)", re.MULTILINE)
HEADING = re.compile(r"^#+ +(.*?) *$", re.MULTILINE)
CODE = ("cpp", "c++", "cxx", "c")
SOURCES = (".cpp", ".c")


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def blank(pattern: re.Pattern[str], text: str) -> str:
    """Removes the matches, but keeps the line numbers."""
    return pattern.sub(lambda match: "\n" * match[0].count("\n"), text)


def unindented(code: str) -> str:
    """With a line break at each end, so that only whole lines match."""
    return "\n" + "".join(line.strip() + "\n" for line in code.splitlines())


def anchors(page: Path) -> set[str]:
    """As GitHub derives them from the headings."""
    headings = HEADING.findall(blank(FENCED_BLOCK, read(page)))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def misquotes(page: Path, examples: list[str]) -> Iterator[str]:
    for block in FENCED_BLOCK.finditer(read(page)):
        quote = unindented(block[2])
        if block[1] in CODE and not any(quote in example for example in examples):
            yield f"line {line_of(block)}: this block is no run of lines of a file in docs/examples"


def broken_links(page: Path) -> Iterator[str]:
    for link in LINK.finditer(blank(INLINE_CODE, blank(FENCED_BLOCK, read(page)))):
        address = link[1] or link[2]
        if re.match(r"[a-z]+:", address):
            continue
        path, _, anchor = unquote(address).partition("#")
        target = page.parent / path if path else page
        if not target.exists():
            yield f"line {line_of(link)}: there is no {path}"
        elif anchor and target.suffix == ".md" and anchor not in anchors(target):
            yield f"line {line_of(link)}: {target.name} has no heading #{anchor}"


def unbuilt(folder: Path) -> Iterator[str]:
    listed = re.findall(r"'([\w-]+)'", re.sub("#.*", "", read(folder / "meson.build")))
    for source in sorted(folder.iterdir()):
        if source.suffix in SOURCES and source.stem not in listed:
            yield f"{source.name} is not listed in docs/examples/meson.build"


def check(root: Path) -> dict[str, list[str]]:
    """The faults found, by the rule that they break."""
    folder = root / "docs" / "examples"
    examples = [unindented(read(source)) for source in folder.glob("?*.[ch]*")]
    faults = {"every example is built": list(unbuilt(folder))}
    for page in sorted([*root.glob("README.md"), *root.glob("docs/*.md")]):
        name = page.relative_to(root)
        faults[f"{name} quotes its code from the examples"] = list(misquotes(page, examples))
        faults[f"the links in {name} resolve"] = list(broken_links(page))
    return faults


if __name__ == "__main__":
    sys.exit(tap.report(check(Path(sys.argv[1])).items()))
