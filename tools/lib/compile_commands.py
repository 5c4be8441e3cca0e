"""Reads how Meson compiles each source, for the tools that compile it in another way."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path

_DROPPED_WITH_VALUE = {"-o", "-c", "-MQ", "-MF"}
_DROPPED = {"-MD", "-Werror", "-fcolor-diagnostics", "-fdiagnostics-color=always"}


@dataclass(frozen=True)
class Command:
    """A compiler and its flags, without input, output or -Werror."""

    directory: Path
    target: str
    compiler: str
    flags: tuple[str, ...]


def _parse(entry: dict[str, str]) -> Command:
    words = iter(shlex.split(entry["command"]))
    compiler = next(words)
    if Path(compiler).name in ("ccache", "sccache"):
        compiler = next(words)
    flags = []
    for word in words:
        if word in _DROPPED_WITH_VALUE:
            next(words)
        elif word not in _DROPPED:
            flags.append(word)
    target = entry["output"].split(".p/")[0]
    return Command(Path(entry["directory"]), target, compiler, tuple(flags))


def read_commands(build_dir: Path) -> dict[Path, Command]:
    """The command of each source, by its absolute path."""
    entries = json.loads((build_dir / "compile_commands.json").read_text(encoding="utf-8"))
    return {Path(entry["directory"], entry["file"]).resolve(): _parse(entry) for entry in entries}
