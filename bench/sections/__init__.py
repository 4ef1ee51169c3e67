"""How a family's results are shown. These modules need no PyTorch, so they stand apart from families/."""

import importlib
from pathlib import Path
from typing import Any, Protocol, cast

from chart import Bar
from rows import Row


class Section(Protocol):
    """A module in sections/."""

    def paragraphs(self, rows: list[Row], machine: dict[str, Any]) -> list[str]:
        """One workload's part of docs/performance.md."""

    def bars(self, rows: list[Row]) -> list[Bar]:
        """The chart's part for one op of a main workload: its speed over the fastest library and torch.compile."""

    def headline(self, rows: list[Row]) -> str:
        """One workload's part of README.md. Only for those that have a place there."""

    def every_layer(self, rows: list[Row]) -> list[str]:
        """What `run.py --layers` prints: each layer's times, and the totals. Only some have it."""


def load_section(workload: str) -> Section:
    """The one whose name starts the workload's, or else the usual one."""
    names = [path.stem for path in Path(__file__).parent.glob("*.py") if workload.startswith(path.stem)]
    return cast(Section, importlib.import_module(f"sections.{max(names, key=len, default='usual')}"))
