"""Writes the tables in docs/performance.md, and docs/speed.svg, from the results of run.py."""

import argparse
import html
import json
import re
import sys
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from chart import draw_chart
from layers import WORKLOADS, BadInput, Workloads
from rows import Row, read_rows, write_atomically

ROOT = Path(__file__).resolve().parent.parent
SECTION = re.compile(r"(?P<start><!-- bench/report\.py: (?P<workload>\w+) -->\n).*?(?P<end><!-- end -->)", re.DOTALL)
KIND = ("op", "dtype", "layout")

Label = TypeVar("Label", bound=Hashable)


@dataclass(frozen=True)
class Ratio:
    """Of two of a row's times, each added up over a model's layers."""

    heading: str
    above: str
    below: str = "kiln_us"

    def of(self, layers: list[Row]) -> float | None:
        """None unless every layer has both times."""

        def total(column: str) -> float | None:
            times = [getattr(row, column) for row in layers]
            return None if None in times else sum(row.count * us for row, us in zip(layers, times, strict=True))

        above, below = total(self.above), total(self.below)
        return above / below if above and below else None

    def of_all(self, parts: Iterable[list[Row]]) -> list[float]:
        """Empty unless every part has a figure."""
        figures = [self.of(layers) for layers in parts]
        return [] if None in figures else list(filter(None, figures))


LIBRARY = Ratio("fastest library / Kiln", "library_us")
COMPILER = Ratio("torch.compile / Kiln", "compiler_us")
MAIN = (LIBRARY, COMPILER, Ratio("Kiln / copy", "kiln_us", "copy_us"))
PACKS = (Ratio("untuned / tuned", "untuned_us"), Ratio("general / tuned", "general_us"))


def group(rows: list[Row], label: Callable[[Row], Label]) -> dict[Label, list[Row]]:
    groups: dict[Label, list[Row]] = {}
    for row in rows:
        groups.setdefault(label(row), []).append(row)
    return groups


def by_kind(rows: list[Row]) -> dict[tuple[str, str, str], list[Row]]:
    return group(rows, lambda row: (row.op, row.dtype, row.layout))


def by_model(rows: list[Row]) -> dict[str, list[Row]]:
    return group(rows, lambda row: row.model)


def table(headings: list[str], lines: Iterable[list[str]]) -> str:
    def spell(cells: list[str]) -> str:
        return "| " + " | ".join(html.escape(cell, quote=False).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([spell(headings), "|---" * len(headings) + "|", *map(spell, lines)])


def span(figures: list[float]) -> str:
    ends = (min(figures), max(figures)) if figures else ()
    return " to ".join(dict.fromkeys(f"{figure:.2f}" for figure in ends))


def worst_layer(rows: list[Row]) -> str:
    figures = LIBRARY.of_all([row] for row in rows)
    if not figures:
        return ""
    worst = rows[figures.index(min(figures))]
    shape = " ".join(pair for pair in worst.key.split()[1:] if not pair.split("=")[0].endswith(KIND))
    return f"{min(figures):.2f} at {shape}"


def summary_table(rows: list[Row], ratios: tuple[Ratio, ...]) -> str:
    lines = (
        [*kind, *(span(ratio.of_all(by_model(members).values())) for ratio in ratios), worst_layer(members)]
        for kind, members in by_kind(rows).items()
    )
    return table([*KIND, *(ratio.heading for ratio in ratios), "worst layer, library / Kiln"], lines)


def model_table(rows: list[Row], ratio: Ratio) -> list[str]:
    """With its caption, or nothing if it would have no figure."""
    models = sorted(by_model(rows))
    cells = {
        kind: [span(ratio.of_all([by_model(members).get(model, [])])) for model in models]
        for kind, members in by_kind(rows).items()
    }
    if not any(map(any, cells.values())):
        return []
    return [f"**Times: {ratio.heading}**", table([*KIND, *models], ([*kind, *cells[kind]] for kind in cells))]


def workload_section(rows: list[Row], machine: dict[str, Any]) -> str:
    paragraphs = ["{gpu}, driver {driver}, PyTorch {pytorch}, cuDNN {cudnn}.".format(**machine)]
    if len(by_model(rows)) == 1:
        paragraphs.append(summary_table(rows, MAIN + PACKS))
    else:
        paragraphs += [paragraph for ratio in MAIN for paragraph in model_table(rows, ratio)]
        paragraphs += ["**Times of the other packs**, from the best model to the worst", summary_table(rows, PACKS)]
    return "\n" + "\n\n".join(paragraphs) + "\n\n"


def fill_page(page: str, workloads: dict[str, list[Row]], machines: dict[str, Any]) -> str:
    places = [section["workload"] for section in SECTION.finditer(page)]
    for name in workloads:
        if name not in places:
            raise BadInput(f"performance.md has no place for {name}: see 'Adding a family' in bench/README.md")
        if name not in machines:
            raise BadInput(f"the .json file beside the results does not say where {name} was measured")

    def fill(section: re.Match[str]) -> str:
        name = section["workload"]
        text = workload_section(workloads[name], machines[name]) if name in workloads else ""
        return section["start"] + text + section["end"]

    return SECTION.sub(fill, page)


def speed_chart(workloads: dict[str, list[Row]], machines: dict[str, Any]) -> str:
    """Of each family's main workload, which has the family's name."""
    rows = [row for name, members in workloads.items() for row in members if row.op.startswith(name)]
    speedups = {}
    for op, members in group(rows, lambda row: row.op).items():
        models = group(members, lambda row: (row.dtype, row.layout, row.model)).values()
        speedups[op] = [ratio.of_all(models) for ratio in (LIBRARY, COMPILER)]
    gpus = ", ".join(sorted({machine["gpu"] for machine in machines.values()}))
    return draw_chart(f"Kiln's speed over its peers', {gpus}", ["the fastest library", "torch.compile"], speedups)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=ROOT / "bench/results/h100.csv", metavar="FILE")
    parser.add_argument("--workloads", type=Path, default=WORKLOADS, metavar="DIR")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs", metavar="DIR")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail unless the docs are current")
    options = parser.parse_args()

    rows = read_rows(options.results)
    if not rows:
        raise BadInput(f"{options.results} is missing or has no rows")
    known = Workloads(options.workloads)
    workloads = group(rows, lambda row: known.find(row.op, row.model))
    machines = json.loads(options.results.with_suffix(".json").read_bytes())
    page = options.docs / "performance.md"
    texts = {
        page: fill_page(page.read_text(encoding="utf-8"), workloads, machines),
        options.docs / "speed.svg": speed_chart(workloads, machines),
    }
    for path, text in texts.items():
        if path.exists() and path.read_text(encoding="utf-8") == text:
            continue
        if options.check:
            raise BadInput(f"{path} is not current: run bench/report.py")
        write_atomically(path, text)


if __name__ == "__main__":
    try:
        main()
    except (BadInput, OSError, json.JSONDecodeError) as error:
        sys.exit(f"report.py: {error}")
