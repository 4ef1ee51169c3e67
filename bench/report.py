"""Writes the tables in docs/performance.md, docs/speed.svg and README.md's headlines, from the results of run.py."""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

import invariance
from chart import draw_chart
from invariance import INVARIANCE, Trial, read_trials
from layers import WORKLOADS, BadInput, Workloads
from rows import Row, read_rows, write_atomically
from sections import load_section
from tables import group

ROOT = Path(__file__).resolve().parent.parent
SECTION = re.compile(r"(?P<start><!-- bench/report\.py: (?P<name>\w+) -->\n).*?(?P<end><!-- end -->)", re.DOTALL)


def places(page: str) -> list[str]:
    return [section["name"] for section in SECTION.finditer(page)]


def fill(page: str, parts: dict[str, list[str]]) -> str:
    """Each place gets the paragraphs with its name, or is left empty."""

    def replace(section: re.Match[str]) -> str:
        paragraphs = parts.get(section["name"], [])
        return section["start"] + ("\n" if paragraphs else "") + "\n\n".join([*paragraphs, section["end"]])

    return SECTION.sub(replace, page)


def fill_performance(page: str, workloads: dict[str, list[Row]], machines: dict[str, Any], trials: list[Trial]) -> str:
    parts = {INVARIANCE: invariance.paragraphs(trials)} if trials else {}
    for name in [*workloads, *parts]:
        if name not in places(page):
            raise BadInput(f"performance.md has no place for {name}: see 'Adding a family' in bench/README.md")
    for name, rows in workloads.items():
        if name not in machines:
            raise BadInput(f"the .json file beside the results does not say where {name} was measured")
        parts[name] = load_section(name).paragraphs(rows, machines[name])
    return fill(page, parts)


def fill_readme(page: str, workloads: dict[str, list[Row]], trials: list[Trial]) -> str:
    parts = {name: [load_section(name).headline(workloads[name])] for name in places(page) if name in workloads}
    return fill(page, parts | ({INVARIANCE: [invariance.headline(trials)]} if trials else {}))


def speed_chart(workloads: dict[str, list[Row]], machines: dict[str, Any]) -> str:
    """Of each family's main workload, which has the family's name."""
    speedups = {
        op: load_section(name).bars(members)
        for name, rows in workloads.items()
        for op, members in group(rows, lambda row: row.op).items()
        if op.startswith(name)
    }
    gpus = ", ".join(sorted({machine["gpu"] for machine in machines.values()}))
    return draw_chart(f"Kiln's speed over its peers', {gpus}", ["the fastest library", "torch.compile"], speedups)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=ROOT / "bench/results/h100.csv", metavar="FILE")
    parser.add_argument("--workloads", type=Path, default=WORKLOADS, metavar="DIR")
    parser.add_argument("--root", type=Path, default=ROOT, metavar="DIR", help="the folder of README.md and docs/")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail unless the docs are current")
    options = parser.parse_args()

    rows = read_rows(options.results)
    if not rows:
        raise BadInput(f"{options.results} is missing or has no rows")
    known = Workloads(options.workloads)
    workloads = group(rows, lambda row: known.find(row.op, row.model))
    machines = json.loads(options.results.with_suffix(".json").read_bytes())
    trials = read_trials(options.results)
    page, readme = options.root / "docs/performance.md", options.root / "README.md"
    texts = {
        page: fill_performance(page.read_text(encoding="utf-8"), workloads, machines, trials),
        readme: fill_readme(readme.read_text(encoding="utf-8"), workloads, trials),
        options.root / "docs/speed.svg": speed_chart(workloads, machines),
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
