"""The results file: a row for each key and model."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any

from layers import BadInput, read_table


@dataclass(frozen=True)
class Row:
    op: str
    dtype: str
    layout: str
    model: str
    count: int
    key: str
    kiln_us: float
    untuned_us: float
    general_us: float
    peer: str
    peer_us: float
    floor_us: float


COLUMNS = [field.name for field in fields(Row)]


def parse_cell(place: str, column: str, text: str) -> Any:
    if column != "count" and not column.endswith("_us"):
        return text
    try:
        number = int(text) if column == "count" else float(text)
    except ValueError:
        number = 0
    if not 0 < number < math.inf:
        raise BadInput(f"{place}: {column}={text!r} must be a positive number")
    return number


def read_rows(path: Path) -> list[Row]:
    headings, table = read_table(path)
    if headings not in ([], COLUMNS):
        raise BadInput(f"{path}: the columns must be {','.join(COLUMNS)}")
    return [Row(*(parse_cell(place, column, cells[column]) for column in COLUMNS)) for place, cells in table.items()]


def order(row: Row) -> tuple[object, ...]:
    key_by_sizes = [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", row.key)]
    return row.op, row.dtype, row.layout, row.model, key_by_sizes


def write_atomically(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def store_rows(path: Path, rows: Iterable[Row], replaced_ops: Collection[str] = ()) -> None:
    """Each row takes the place of the one with its key and model. All other rows of `replaced_ops` go."""
    kept = [row for row in read_rows(path) if row.op not in replaced_ops] if path.exists() else []
    merged = {(row.key, row.model): row for row in [*kept, *rows]}

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in sorted(merged.values(), key=order):
        writer.writerow(f"{cell:.3f}" if isinstance(cell, float) else cell for cell in astuple(row))
    write_atomically(path, text.getvalue())
