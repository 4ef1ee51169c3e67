"""The results. GPU.csv has a row for each key and model, GPU_times.csv the other contenders' times for that row, and
GPU_errors.csv Kiln's error."""

import contextlib
import csv
import io
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from layers import BadInput, read_table

# Scripts outside the project read these, so whatever else is worth keeping goes into the files beside it.
HEADER = "op,dtype,layout,model,count,key,kiln_us,untuned_us,general_us,peer,peer_us,floor_us"
COLUMNS = HEADER.split(",")
TIME_COLUMNS = ["model", "key", "contender", "time_us"]
ERROR_COLUMNS = ["model", "key", "kiln_error"]
LEAST_US = 0.001  # a tiny call's floor would be written as zero, which is no time

COPY, STREAM, STORED_STREAM = "copy", "stream", "stream_stored"
SERIAL = "kiln_serial"  # the tuned pack, with no overlap between launches
NO_PEERS = (COPY, STREAM, STORED_STREAM, SERIAL)

COMPILER = "torch_compile"
CUDNN_F16 = "cudnn_f16"  # times another type than the key's
GGML = "ggml_stored"
SCALED = "_scaled"  # ends the name of a stored peer whose time was carried over to another GPU


@dataclass(frozen=True)
class Row:
    op: str
    dtype: str
    layout: str
    model: str
    count: int
    key: str
    kiln_us: float
    untuned_us: float | None  # None if the pack was left out. Such a row cannot be stored.
    general_us: float | None  # also None if the workload has no general variants
    floor_us: float
    others_us: dict[str, float]  # of the peers and NO_PEERS
    error: float | None = None  # relative L2, of the worst pack and output

    def fastest(self, *excluded: str) -> str:
        return min(sorted(self.others_us.keys() - NO_PEERS - set(excluded)), key=self.others_us.__getitem__, default="")

    @property
    def peer(self) -> str:
        return self.fastest(CUDNN_F16)

    @property
    def peer_us(self) -> float | None:
        return self.others_us.get(self.peer)

    @property
    def library_us(self) -> float | None:
        return self.others_us.get(self.fastest(COMPILER))

    @property
    def compiler_us(self) -> float | None:
        return self.others_us.get(COMPILER)

    @property
    def copy_us(self) -> float | None:
        return self.others_us.get(COPY)

    @property
    def stream_us(self) -> float | None:
        return self.others_us.get(STREAM)

    @property
    def stored_stream_us(self) -> float | None:
        return self.others_us.get(STORED_STREAM)

    @property
    def serial_us(self) -> float | None:
        return self.others_us.get(SERIAL)


def times_path(results: Path) -> Path:
    return results.with_stem(f"{results.stem}_times")


def errors_path(results: Path) -> Path:
    return results.with_stem(f"{results.stem}_errors")


def parse_error(place: str, text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise BadInput(f"{place}: kiln_error={text!r} must be a number from 0 up")


def parse_cell(place: str, column: str, cells: dict[str, str]) -> Any:
    text = cells[column]
    if column == "kiln_error":
        return parse_error(place, text)
    if not text and (column == "general_us" or (column == "peer_us" and not cells["peer"])):
        return None
    if column != "count" and not column.endswith("_us"):
        return text
    try:
        number = int(text) if column == "count" else float(text)
    except ValueError:
        number = 0
    if not 0 < number < math.inf:
        raise BadInput(f"{place}: {column}={text!r} must be a positive number")
    return number


def read_cells(path: Path, columns: list[str]) -> dict[str, dict[str, str]]:
    """For each FILE:LINE. A file that does not exist has none."""
    headings, table = read_table(path) if path.exists() else ([], {})
    if headings not in ([], columns):
        raise BadInput(f"{path}: the columns must be {','.join(columns)}")
    return table


def read_lines(path: Path, columns: list[str]) -> list[dict[str, Any]]:
    table = read_cells(path, columns)
    return [{column: parse_cell(place, column, cells) for column in columns} for place, cells in table.items()]


def read_rows(path: Path) -> list[Row]:
    times: dict[tuple[str, str], dict[str, float]] = {}
    for line in read_lines(times_path(path), TIME_COLUMNS):
        times.setdefault((line["key"], line["model"]), {})[line["contender"]] = line["time_us"]
    errors = {(line["key"], line["model"]): line["kiln_error"] for line in read_lines(errors_path(path), ERROR_COLUMNS)}

    rows = []
    for line in read_lines(path, COLUMNS):
        peer, peer_us = line.pop("peer"), line.pop("peer_us")
        identity = line["key"], line["model"]
        others_us = times.get(identity, {}) | ({peer: peer_us} if peer else {})
        rows.append(Row(**line, others_us=others_us, error=errors.get(identity)))
    return rows


def order(row: Row) -> tuple[object, ...]:
    key_by_sizes = [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", row.key)]
    return row.op, row.dtype, row.layout, row.model, key_by_sizes


def write_atomically(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def write_lines(path: Path, columns: list[str], lines: Iterable[Iterable[Any]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    for line in lines:
        writer.writerow(f"{max(cell, LEAST_US):.3f}" if isinstance(cell, float) else cell for cell in line)
    write_atomically(path, text.getvalue())


def store_rows(path: Path, rows: Iterable[Row], is_dropped: Callable[[Row], bool] = lambda _: False) -> None:
    """Each row takes the place of the one with its key and model. Of the other stored rows, the dropped ones go."""
    kept = [row for row in read_rows(path) if not is_dropped(row)]
    merged = sorted({(row.key, row.model): row for row in [*kept, *rows]}.values(), key=order)

    times = ((row.model, row.key, *other) for row in merged for other in sorted(row.others_us.items()))
    write_lines(times_path(path), TIME_COLUMNS, times)
    errors = [(row.model, row.key, f"{row.error:.2e}") for row in merged if row.error is not None]
    if errors or errors_path(path).exists():
        write_lines(errors_path(path), ERROR_COLUMNS, errors)
    write_lines(path, COLUMNS, ([getattr(row, column) for column in COLUMNS] for row in merged))
