"""What the report's sections share: a model's figures from its layers' times, and Markdown tables."""

import html
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from rows import Row

Item = TypeVar("Item")
Label = TypeVar("Label", bound=Hashable)


def total(layers: list[Row], column: str) -> float | None:
    """One of a row's times, weighted by count. None unless every layer has it."""
    times = [getattr(row, column) for row in layers]
    return None if None in times else sum(row.count * us for row, us in zip(layers, times, strict=True))


@dataclass(frozen=True)
class Ratio:
    """Of two of a row's times, each added up over a model's layers."""

    heading: str
    above: str
    below: str = "kiln_us"

    def of(self, layers: list[Row]) -> float | None:
        """None unless every layer has both times."""
        above, below = total(layers, self.above), total(layers, self.below)
        return above / below if above and below else None

    def of_all(self, parts: Iterable[list[Row]]) -> list[float]:
        """Empty unless every part has a figure."""
        figures = [self.of(layers) for layers in parts]
        return [] if None in figures else list(filter(None, figures))


UNTUNED, GENERAL = Ratio("untuned / tuned", "untuned_us"), Ratio("general / tuned", "general_us")


def group(items: list[Item], label: Callable[[Item], Label]) -> dict[Label, list[Item]]:
    groups: dict[Label, list[Item]] = {}
    for item in items:
        groups.setdefault(label(item), []).append(item)
    return groups


def by_model(rows: list[Row]) -> dict[str, list[Row]]:
    return group(rows, lambda row: row.model)


def table(headings: list[str], lines: Iterable[list[str]]) -> str:
    def spell(cells: list[str]) -> str:
        return "| " + " | ".join(html.escape(cell, quote=False).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([spell(headings), "|---" * len(headings) + "|", *map(spell, lines)])


def span(figures: list[float]) -> str:
    ends = (min(figures), max(figures)) if figures else ()
    return " to ".join(dict.fromkeys(f"{figure:.2f}" for figure in ends))
