"""The results file: a row for each workload, key and model."""

import csv
import io
import math
import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any

from layers import BadInput, read_table

COMPILER = "torch_compile"  # every other peer is a library


@dataclass(frozen=True)
class Row:
    workload: str
    op: str
    dtype: str
    layout: str
    model: str
    count: int
    key: str
    kiln_us: float
    untuned_us: float
    general_us: float
    copy_us: float | None
    floor_us: float
    peers_us: dict[str, float]  # spelt as PEER=TIME PEER=TIME

    @property
    def library_us(self) -> float | None:
        return min((time for peer, time in self.peers_us.items() if peer != COMPILER), default=None)

    @property
    def compiler_us(self) -> float | None:
        return self.peers_us.get(COMPILER)


COLUMNS = [field.name for field in fields(Row)]


def parse_number(place: str, name: str, text: str, kind: type[float] = float) -> float:
    try:
        number = kind(text)
    except ValueError:
        number = 0
    if not 0 < number < math.inf:
        raise BadInput(f"{place}: {name}={text!r} must be a positive number")
    return number


def parse_cell(place: str, column: str, text: str) -> Any:
    if column == "peers_us":
        pairs = (pair.partition("=") for pair in text.split())
        return {peer: parse_number(place, peer, time) for peer, _, time in pairs}
    if column == "copy_us" and not text:
        return None
    if column == "count":
        return parse_number(place, column, text, int)
    return parse_number(place, column, text) if column.endswith("_us") else text


def spell_cell(cell: Any) -> Any:
    if isinstance(cell, dict):
        return " ".join(f"{peer}={spell_cell(time)}" for peer, time in sorted(cell.items()))
    return f"{cell:.3f}" if isinstance(cell, float) else cell


def read_rows(path: Path) -> list[Row]:
    headings, table = read_table(path)
    if headings not in ([], COLUMNS):
        raise BadInput(f"{path}: the columns must be {','.join(COLUMNS)}")
    return [Row(*(parse_cell(place, column, cells[column]) for column in COLUMNS)) for place, cells in table.items()]


def order(row: Row) -> tuple[object, ...]:
    key_by_sizes = [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", row.key)]
    return row.workload, row.op, row.dtype, row.layout, row.model, key_by_sizes


def write_atomically(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def store_rows(path: Path, rows: Iterable[Row], replaced_workload: str | None = None) -> None:
    """Each row takes the place of the one with its workload, key and model. All others of `replaced_workload` go."""
    kept = [row for row in read_rows(path) if row.workload != replaced_workload] if path.exists() else []
    merged = {(row.workload, row.key, row.model): row for row in [*kept, *rows]}

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in sorted(merged.values(), key=order):
        writer.writerow(map(spell_cell, astuple(row)))
    write_atomically(path, text.getvalue())
