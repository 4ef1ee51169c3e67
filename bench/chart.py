"""The README's chart. The SVG is written directly, so that its bytes depend on the figures alone."""

import math
from html import escape
from statistics import geometric_mean

WIDTH, LEFT, RIGHT, TOP, LINE = 720, 170, 660, 52, 30
INK, BAR = "#768390", "#e8762c"  # both stand out from white and from black


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}"{" " if style else ""}{style}>{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{INK}" {style}/>'


def draw_chart(title: str, speedups: dict[str, list[float]]) -> str:
    """A bar for each op's geometric mean, over a line from its least figure to its greatest."""
    most = max(1, math.ceil(max(map(max, speedups.values()))))
    bottom = TOP + LINE * len(speedups)

    def place(speedup: float) -> float:
        return LEFT + (RIGHT - LEFT) * speedup / most

    parts = [
        text(0, 16, title, 'font-size="15" font-weight="bold"'),
        text(0, 36, "Bars: the geometric mean over models, types and layouts. Lines: the least to the greatest."),
    ]
    for tick in sorted({1, *range(0, most + 1, math.ceil(most / 8))}):
        parts.append(line(place(tick), TOP, place(tick), bottom, f'stroke-opacity="{1 if tick == 1 else 0.25}"'))
        parts.append(text(place(tick), bottom + 16, f"{tick}×", 'text-anchor="middle"'))
    for index, (op, figures) in enumerate(speedups.items()):
        y, mean = TOP + LINE * index + 5, geometric_mean(figures)
        parts += [
            text(LEFT - 10, y + 12, op, 'text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{place(mean) - LEFT:.1f}" height="15" fill="{BAR}"/>',
            line(place(min(figures)), y + 19, place(max(figures)), y + 19, 'stroke-width="2" stroke-linecap="round"'),
            text(place(mean) + 6, y + 12, f"{mean:.2f}×", 'font-weight="bold"'),
        ]

    size = f'width="{WIDTH}" height="{bottom + 24}" viewBox="0 0 {WIDTH} {bottom + 24}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="{INK}">'
    return "\n".join([opening, f"<title>{escape(title)}</title>", *parts, "</svg>\n"])
