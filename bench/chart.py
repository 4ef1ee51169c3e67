"""The README's chart. The SVG is written directly, so that its bytes depend on the figures alone."""

import math
from html import escape
from statistics import geometric_mean

WIDTH, LEFT, RIGHT, TOP, LINE, GAP = 720, 170, 660, 72, 24, 10
INK, BARS = "#768390", ("#e8762c", "#4c8fd6")  # all stand out from white and from black

Bar = list[float] | str  # its figures, or a note to stand in its place


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}"{" " if style else ""}{style}>{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{INK}" {style}/>'


def box(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="14" fill="{colour}"/>'


def draw_chart(title: str, peers: list[str], speedups: dict[str, list[Bar]]) -> str:
    """For each op and peer, a bar for the geometric mean of its figures, over a line from the least to the greatest."""
    drawn = [figures for op in speedups.values() for figures in op if isinstance(figures, list)]
    most = math.ceil(max([1, *(figure for figures in drawn for figure in figures)]))
    pitch = LINE * len(peers) + GAP
    bottom = TOP + pitch * len(speedups)

    def place(speedup: float) -> float:
        return LEFT + (RIGHT - LEFT) * speedup / most

    def bar(y: float, figures: Bar, colour: str) -> list[str]:
        if isinstance(figures, str):
            return [text(LEFT + 6, y + 12, figures)]
        mean = geometric_mean(figures)
        return [
            box(LEFT, y, place(mean) - LEFT, colour),
            line(place(min(figures)), y + 18, place(max(figures)), y + 18, 'stroke-width="2" stroke-linecap="round"'),
            text(place(mean) + 6, y + 12, f"{mean:.2f}×", 'font-weight="bold"'),
        ]

    parts = [
        text(0, 16, title, 'font-size="15" font-weight="bold"'),
        text(0, 36, "Bars: the geometric mean over models, types and layouts. Lines: the least to the greatest."),
    ]
    for index, peer in enumerate(peers):
        parts += [box(LEFT + 180 * index, 48, 14, BARS[index]), text(LEFT + 180 * index + 20, 60, f"over {peer}")]
    for tick in sorted({1, *range(0, most + 1, math.ceil(most / 8))}):
        parts.append(line(place(tick), TOP, place(tick), bottom, f'stroke-opacity="{1 if tick == 1 else 0.25}"'))
        parts.append(text(place(tick), bottom + 16, f"{tick}×", 'text-anchor="middle"'))
    for row, (op, by_peer) in enumerate(speedups.items()):
        top = TOP + pitch * row + GAP / 2
        parts.append(text(LEFT - 10, top + pitch / 2 - 2, op, 'text-anchor="end"'))
        for index, figures in enumerate(by_peer):
            parts += bar(top + LINE * index, figures or "not measured", BARS[index])

    size = f'width="{WIDTH}" height="{bottom + 24}" viewBox="0 0 {WIDTH} {bottom + 24}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="{INK}">'
    return "\n".join([opening, f"<title>{escape(title)}</title>", *parts, "</svg>\n"])
