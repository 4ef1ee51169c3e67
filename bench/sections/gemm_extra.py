"""GEMMs outside the main workload, each on a line of its own."""

import math
from typing import Any

from rows import Row
from tables import GENERAL, UNTUNED, span, table

from sections.gemm import CUBLAS, SETTING, call_of, call_times, shape_of

RATIOS = (CUBLAS, UNTUNED, GENERAL)


def teraflops(row: Row) -> str:
    flops = 2 * math.prod(shape_of(row))
    return "; ".join(f"{flops / us / 1e6:.0f}" if us else "none" for us in (row.kiln_us, row.library_us))


def line(row: Row) -> list[str]:
    ratios = (span(ratio.of_all([[row]])) for ratio in RATIOS)
    return [call_of(row), *map(str, shape_of(row)), call_times(row), teraflops(row), *ratios]


def paragraphs(rows: list[Row], machine: dict[str, Any]) -> list[str]:
    headings = ["", "m", "k", "n", "us: Kiln; cuBLAS", "TFLOP/s: Kiln; cuBLAS", *(ratio.heading for ratio in RATIOS)]
    return [SETTING.format(**machine), table(headings, map(line, rows))]
