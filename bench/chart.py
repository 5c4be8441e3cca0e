#!/usr/bin/env python3
"""Draws the living world and the Musts against EnTT, from `tools/bench --json FILE`, as an SVG."""

import argparse
import json
import math
import sys
from pathlib import Path
from xml.sax.saxutils import escape

# These have a Must, but their peer is not EnTT.
NOT_AGAINST_ENTT = (
    "living_half", "own_types", "scale_", "instantiate", "par_each", "checkpoint", "save_", "load_"
)
WORLD_SIDES = (
    ("EnTT", "EnTT with groups", "#999"),
    ("tarn", "tarn", "#1f6aa5"),
    ("floor", "tables by hand", "#ccc"),
)
TICKS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)
LEFT, RIGHT, TOP, ROW = 130, 760, 270, 24
BLUES = ("#8ab8dd", "#1f6aa5")
REDS = ("#eaa59b", "#c0392b")


def x_of(ratio: float) -> float:
    share = math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
    return round(LEFT + min(max(share, 0), 1) * (RIGHT - LEFT), 1)


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 12) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="{size}">{escape(words)}</text>'


def bar(x1: float, x2: float, y: float, colour: str, height: int = 9) -> str:
    left, width = min(x1, x2), round(abs(x2 - x1), 1)
    return f'<rect x="{left}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'


def draw_row(row: dict, top: int) -> list[str]:
    ratios = [reading["peer_over_tarn"] for reading in row["readings"][:2]]
    parts = [text(LEFT - 8, top + 14, row["id"], "end")]
    for at, ratio in enumerate(ratios):
        colour = (BLUES if ratio >= row["must"] else REDS)[at]
        parts.append(bar(x_of(1), x_of(ratio), top + 1 + 9 * at, colour))
    parts.append(bar(x_of(row["must"]) - 1, x_of(row["must"]) + 1, top - 1, "#222", 22))
    figures = " / ".join(f"{ratio:.1f}" for ratio in ratios)
    return [*parts, text(x_of(max(*ratios, row["must"], 1)) + 6, top + 14, figures, size=11)]


def draw_world(row: dict) -> list[str]:
    title = "A frame of the living world, in nanoseconds per entity; shorter is faster"
    parts = [text(LEFT, 22, title, size=15)]
    for group, reading in enumerate(row["readings"][:3]):
        top = 40 + 54 * group
        scale = (RIGHT - LEFT - 90) / max(reading["ns"].values())
        parts.append(text(LEFT - 8, top + 26, f"{reading['size']:,} entities", "end"))
        for at, (side, name, colour) in enumerate(WORLD_SIDES):
            time = reading["ns"][side]
            end, y = round(LEFT + time * scale, 1), top + 15 * at
            parts += [bar(LEFT, end, y, colour, 13), text(end + 6, y + 11, f"{time:.1f} {name}")]
    return parts


def draw(report: dict) -> str:
    rows = [
        row
        for row in report["speed"]
        if "must" in row
        and not row["id"].startswith(NOT_AGAINST_ENTT)
        and all("peer_over_tarn" in reading for reading in row["readings"])
    ]
    if not rows:
        raise ValueError("it has no row that was measured against EnTT")
    world = [row for row in report["speed"] if row["id"] == "living_frame"]
    if not world:
        raise ValueError("it has no row living_frame")
    bottom = TOP + ROW * len(rows)
    sizes = " and ".join(f"{reading['size']:,}" for reading in rows[0]["readings"][:2])
    parts = [
        bar(0, RIGHT + 80, 0, "#fff", bottom + 28),
        *draw_world(world[0]),
        text(LEFT, TOP - 42, f"tarn's speed as a multiple of EnTT's, at {sizes} entities", size=15),
        text(LEFT, TOP - 22, "The scale is logarithmic. The black mark is the Must; red is below it."),
    ]
    for tick in TICKS:
        colour = "#888" if tick == 1 else "#e4e4e4"
        parts.append(bar(x_of(tick) - 0.5, x_of(tick) + 0.5, TOP - 4, colour, bottom - TOP + 6))
        parts.append(text(x_of(tick), bottom + 18, f"{tick}×", "middle"))
    for at, row in enumerate(rows):
        parts += draw_row(row, TOP + ROW * at)
    size = f'width="{RIGHT + 80}" height="{bottom + 28}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" fill="#222">'
    return "\n".join([head, *parts, "</svg>"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="what tools/bench --json wrote")
    file = parser.parse_args().file
    try:
        print(draw(json.loads(file.read_bytes())))
    except (OSError, ValueError) as error:
        parser.error(f"{file}: {error}")
    except (KeyError, TypeError):
        parser.error(f"{file}: it is not what tools/bench --json writes")
    return 0


if __name__ == "__main__":
    sys.exit(main())
