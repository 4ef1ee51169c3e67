"""GEMM beside cuBLAS: geometric means over the shapes of each pass, type and range of m, and every shape's times."""

import math
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Any

from chart import Bar
from layers import Key
from rows import Row
from tables import GENERAL, UNTUNED, Ratio, group, span, table

CUBLAS = Ratio("cuBLAS / Kiln", "library_us")
SETTING = "{gpu}, driver {driver}, and the cuBLAS of PyTorch {pytorch}."


def shape_of(row: Row) -> tuple[int, ...]:
    return tuple(Key.parse(row.key).sizes("m", "k", "n"))


def call_of(row: Row) -> str:
    """All of the key but its shape, as in "bf16 dw nk, to f32"."""
    is_wide = row.op == "gemm_dw" and row.dtype in ("f16", "bf16")  # by default, which the row's key leaves out
    output = Key.parse(row.key).fields.get("out_dtype", "f32" if is_wide else "")
    return f"{row.dtype} {row.op.removeprefix('gemm_')} {row.layout}" + (f", to {output}" if output else "")


@dataclass(frozen=True)
class Case:
    call: str  # the start of its rows' calls
    least_m: int = 0
    most_m: float = math.inf

    def __str__(self) -> str:
        least = f", m from {self.least_m}" if self.least_m else ""
        return self.call + least + (f", m up to {self.most_m}" if self.most_m < math.inf else "")

    def select(self, rows: list[Row]) -> list[Row]:
        sized = (row for row in rows if self.least_m <= shape_of(row)[0] <= self.most_m)
        return [row for row in sized if call_of(row).startswith(self.call)]


LARGE = [Case(f"bf16 fwd {layout}", least_m=1024) for layout in ("kn", "nk")]
SMALL = [Case(f"bf16 fwd {layout}", most_m=128) for layout in ("kn", "nk")]
GRADIENTS = [Case("bf16 dx nk"), Case("bf16 dw nk, to f32"), Case("bf16 dw nk, to bf16")]
STRICT = [Case(f"f32 {name} nk", least_m=512) for name in ("fwd", "dx", "dw")]
CASES = [*LARGE, *SMALL, *GRADIENTS, *STRICT]


def by_shape(ratio: Ratio, rows: list[Row]) -> list[float]:
    return ratio.of_all([row] for row in rows)


def speeds(cases: list[Case], rows: list[Row]) -> list[float]:
    """Of the cases that were measured."""
    return [geometric_mean(figures) for case in cases if (figures := by_shape(CUBLAS, case.select(rows)))]


def against_cublas(rows: list[Row]) -> list[str]:
    """The mean and the worst."""
    figures = by_shape(CUBLAS, rows)
    if not figures:
        return ["", ""]
    worst = rows[figures.index(min(figures))]
    place = "m={} k={} n={}".format(*shape_of(worst))
    call = f" in {call_of(worst)}" if len(group(rows, call_of)) > 1 else ""
    return [f"{geometric_mean(figures):.2f}", f"{min(figures):.2f} at {place}{call}"]


def against_tuned(ratio: Ratio, rows: list[Row]) -> str:
    figures = by_shape(ratio, rows)
    return f"{geometric_mean(figures):.2f}; {max(figures):.2f}" if figures else ""


def case_table(rows: list[Row]) -> str:
    packs = (UNTUNED, GENERAL)
    cases = {str(case): case.select(rows) for case in CASES} | {"all bf16": Case("bf16").select(rows)}
    lines = (
        [name, str(len(members)), *against_cublas(members), *(against_tuned(ratio, members) for ratio in packs)]
        for name, members in cases.items()
        if members
    )
    return table(["", "shapes", CUBLAS.heading, "worst", *(f"{ratio.heading}; worst" for ratio in packs)], lines)


def call_times(row: Row) -> str:
    times = (row.kiln_us, row.library_us)
    return "; ".join(f"{us:.{0 if us >= 100 else 1}f}" if us else "none" for us in times)


def shape_table(rows: list[Row]) -> str:
    calls = sorted(group(rows, call_of))
    times = {(shape_of(row), call_of(row)): call_times(row) for row in rows}
    shapes = sorted(group(rows, shape_of))
    lines = ([*map(str, shape), *(times.get((shape, call), "") for call in calls)] for shape in shapes)
    return table(["m", "k", "n", *calls], lines)


def paragraphs(rows: list[Row], machine: dict[str, Any]) -> list[str]:
    return [
        SETTING.format(**machine),
        case_table(rows),
        "**Microseconds of one call: Kiln; cuBLAS**",
        shape_table(rows),
    ]


def bars(rows: list[Row]) -> list[Bar]:
    return [speeds(CASES, rows), "over cuBLAS, for each type, layout and range of m"]


def headline(rows: list[Row]) -> str:
    groups = {
        "for the bf16 forward pass of 1,024 rows or more": LARGE,
        "for that of up to 128 rows": SMALL,
        "for the bf16 gradients": GRADIENTS,
        "in strict f32": STRICT,
    }
    figures = [f"- {span(speeds(cases, rows))} {words}" for words, cases in groups.items() if speeds(cases, rows)]
    return "\n".join(["On the linear layers of Llama-3-8B and GPT-2, GEMM's speed over cuBLAS's is:", "", *figures])
