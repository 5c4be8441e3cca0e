"""Joins sources into few translation units.

Most of a linter's time goes on the standard library's and GoogleTest's headers, once per unit. So
the files that share a folder and a Meson target are checked as one. Their text is concatenated,
not included, because several checks look only at the main file.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from compile_commands import Command


@dataclass(frozen=True)
class Unit:
    """Files that are checked together: all sources, or all headers."""

    files: tuple[Path, ...]
    command: Command

    @property
    def path(self) -> Path:
        """Where the text seems to be, so that it finds the folder's headers and .clang-tidy."""
        return self.files[0].with_name("joined.c" if self.files[0].suffix == ".c" else "joined.cpp")

    def text(self) -> str:
        return "".join(_text_of(file) for file in self.files)

    def split(self) -> list["Unit"]:
        return [replace(self, files=(file,)) for file in self.files]

    def relocate(self, output: str) -> str:
        """Turns each place in the joined text into the place in the file that it came from."""
        output = re.sub(r"(?m)^ *\d+ \|", "      |", output)  # the numbers beside quoted lines
        return re.sub(r"(?:/[^:\n]*/)?joined\.c(?:pp)?:(\d+)", lambda m: self._place(int(m[1])), output)

    def _place(self, line: int) -> str:
        for file in self.files[:-1]:
            length = _text_of(file).count("\n")
            if line <= length:
                return f"{file}:{line}"
            line -= length
        return f"{self.files[-1]}:{line}"


def _text_of(file: Path) -> str:
    if file.suffix not in (".cpp", ".c"):
        return f'#include "{file}"\n'
    return file.read_text(encoding="utf-8").removesuffix("\n") + "\n"


def nearest_command(file: Path, commands: dict[Path, Command]) -> Command:
    """For a file that Meson does not compile: the longest C++ command of the nearest folder."""
    cpp = {source: command for source, command in commands.items() if source.suffix != ".c"}
    for folder in file.parents:
        near = [command for source, command in cpp.items() if source.is_relative_to(folder)]
        if near:
            return max(near, key=lambda command: len(command.flags))
    raise LookupError(file)


def join(files: list[Path], commands: dict[Path, Command], root: Path) -> list[Unit]:
    """Sources go together by folder and target, and headers by top-level folder."""
    groups: dict[tuple[Path, Command | None], list[Path]] = defaultdict(list)
    for file in files:
        if file in commands:
            groups[file.parent, commands[file]].append(file)
        elif file.suffix == ".cpp":
            groups[file, None].append(file)
        else:
            groups[root / file.relative_to(root).parts[0], None].append(file)
    return [
        Unit(tuple(group), command or nearest_command(group[0], commands))
        for (_, command), group in groups.items()
    ]
