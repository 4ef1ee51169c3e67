"""Writes the tables in docs/performance.md, and docs/speed.svg, from the results of run.py."""

import argparse
import html
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from chart import draw_chart
from layers import BadInput
from rows import Row, read_rows, write_atomically

ROOT = Path(__file__).resolve().parent.parent
SECTION = re.compile(r"(?P<start><!-- bench/report\.py: (?P<family>\w+) -->\n).*?(?P<end><!-- end -->)", re.DOTALL)
KIND = ("op", "dtype", "layout")

Label = TypeVar("Label", bound=Hashable)


def group(rows: list[Row], label: Callable[[Row], Label]) -> dict[Label, list[Row]]:
    groups: dict[Label, list[Row]] = {}
    for row in rows:
        groups.setdefault(label(row), []).append(row)
    return groups


def by_kind(rows: list[Row]) -> dict[tuple[str, str, str], list[Row]]:
    return group(rows, lambda row: (row.op, row.dtype, row.layout))


def ratio(rows: list[Row], above: str, below: str) -> float:
    def total(column: str) -> float:
        return float(sum(row.count * getattr(row, column) for row in rows))

    return total(above) / total(below)


def ratio_by_model(rows: list[Row], above: str, below: str) -> dict[str, float]:
    return {model: ratio(layers, above, below) for model, layers in group(rows, lambda row: row.model).items()}


def table(headings: list[str], lines: Iterable[list[str]]) -> str:
    def spell(cells: list[str]) -> str:
        return "| " + " | ".join(html.escape(cell, quote=False).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([spell(headings), "|---" * len(headings) + "|", *map(spell, lines)])


def model_table(rows: list[Row], above: str, below: str) -> str:
    models = sorted({row.model for row in rows})
    lines = []
    for kind, members in by_kind(rows).items():
        ratios = ratio_by_model(members, above, below)
        lines.append([*kind, *(f"{ratios[model]:.2f}" if model in ratios else "" for model in models)])
    return table([*KIND, *models], lines)


def details(rows: list[Row]) -> list[str]:
    def span(column: str) -> str:
        ratios = ratio_by_model(rows, column, "kiln_us").values()
        return f"{min(ratios):.2f} to {max(ratios):.2f}"

    winners = Counter({row.key: row.peer for row in rows}.values()).most_common()
    worst = min(rows, key=lambda row: row.peer_us / row.kiln_us)
    shape = " ".join(pair for pair in worst.key.split()[1:] if not pair.split("=")[0].endswith(KIND))
    return [
        span("untuned_us"),
        span("general_us"),
        ", ".join(f"{peer} {wins}" for peer, wins in winners),
        f"{worst.peer_us / worst.kiln_us:.2f} at {shape}",
    ]


def family_section(rows: list[Row], machine: dict[str, Any]) -> str:
    headings = [*KIND, "untuned", "general", "fastest peers", "worst layer"]
    paragraphs = [
        "{gpu}, driver {driver}, PyTorch {pytorch}, cuDNN {cudnn}.".format(**machine),
        "**The fastest peer's time over Kiln's**, tuned. Above 1, Kiln is faster.",
        model_table(rows, "peer_us", "kiln_us"),
        f"**Kiln's time over the floor**, for which a copy moved {machine['copy_tb_per_s']} TB/s.",
        model_table(rows, "kiln_us", "floor_us"),
        "**Untuned and general variants' time over the tuned**, from the best model to the worst; on how many layers\n"
        "each peer was the fastest; and the layer with the least of the peer's time over Kiln's.",
        table(headings, ([*kind, *details(members)] for kind, members in by_kind(rows).items())),
    ]
    return "\n" + "\n\n".join(paragraphs) + "\n\n"


def fill_page(page: str, rows: list[Row], machines: dict[str, Any]) -> str:
    families = [section["family"] for section in SECTION.finditer(page)]
    for row in rows:
        if not row.op.startswith(tuple(families)):
            raise BadInput(f"performance.md has no place for {row.op}: see 'Adding a family' in bench/README.md")

    def fill(section: re.Match[str]) -> str:
        family = section["family"]
        members = [row for row in rows if row.op.startswith(family)]
        if members and family not in machines:
            raise BadInput(f"the .json file beside the results does not say where {family} was measured")
        return section["start"] + (family_section(members, machines[family]) if members else "") + section["end"]

    return SECTION.sub(fill, page)


def speed_chart(rows: list[Row], machines: dict[str, Any]) -> str:
    speedups: dict[str, list[float]] = {}
    for (op, _, _), members in by_kind(rows).items():
        speedups.setdefault(op, []).extend(ratio_by_model(members, "peer_us", "kiln_us").values())
    gpus = ", ".join(sorted({machine["gpu"] for machine in machines.values()}))
    return draw_chart(f"Kiln's speed over the fastest peer's, {gpus}", speedups)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=ROOT / "bench/results/h100.csv", metavar="FILE")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs", metavar="DIR")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail unless the docs are current")
    options = parser.parse_args()

    rows = read_rows(options.results)
    if not rows:
        raise BadInput(f"{options.results} has no rows")
    machines = json.loads(options.results.with_suffix(".json").read_bytes())
    page = options.docs / "performance.md"
    texts = {
        page: fill_page(page.read_text(encoding="utf-8"), rows, machines),
        options.docs / "speed.svg": speed_chart(rows, machines),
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
