#!/usr/bin/env python3
"""Draws the first table of `./dev bench main` as an SVG: bench/chart.py < table.md > docs/speed.svg"""

import sys
from dataclasses import dataclass
from xml.sax.saxutils import escape

LEFT, PER_TIMES, ROW, TOP = 250, 52, 30, 52
COLOURS = {"1 thread against 1": "#1f6fb2", "2 against 2": "#9cc7e8"}
COLUMNS = (5, 10)


@dataclass
class Result:
    workload: str
    ratios: list[float]


def read_results(table: str) -> list[Result]:
    results: list[Result] = []
    for line in table.splitlines():
        cells = [cell.strip(" *") for cell in line.split("|")[1:-1]]
        if len(cells) == 12 and cells[COLUMNS[0]].endswith("x"):
            results.append(Result(cells[0], [float(cells[column][:-1]) for column in COLUMNS]))
            if cells[0] == "Worst":
                break
    return results


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="11" fill="{colour}"/>'


def chart(results: list[Result]) -> str:
    width = LEFT + PER_TIMES * max(max(result.ratios) for result in results) + 60
    height = TOP + ROW * len(results) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, 18, "Times the best peer's speed (the dashed line)"),
    ]
    for i, (name, colour) in enumerate(COLOURS.items()):
        parts += [bar(LEFT + 140 * i, 27, 11, colour), text(LEFT + 140 * i + 16, 37, name)]
    for row, result in enumerate(results):
        top = TOP + ROW * row
        parts.append(text(LEFT - 8, top + 15, result.workload, "end"))
        for i, (ratio, colour) in enumerate(zip(result.ratios, COLOURS.values())):
            end = LEFT + max(ratio, 1) * PER_TIMES
            parts += [bar(LEFT, top + 12 * i, ratio * PER_TIMES, colour), text(end + 4, top + 12 * i + 10, f"{ratio:.2f}")]
    parts.append(f'<path d="M{LEFT + PER_TIMES} {TOP - 6}V{height - 6}" stroke="black" stroke-dasharray="3"/>')
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    print(chart(read_results(sys.stdin.read())))
