"""Quantised GEMV beside ggml's stored times and the stream, for each m."""

from statistics import fmean
from typing import Any

from chart import Bar
from layers import Key
from rows import GGML, SCALED, Row
from tables import Ratio, by_model, group, span, table, total

DEFAULT_TYPE = "q4_k"  # which a row's key leaves out
GGML_ERROR = "5e-3 or more"
ORIGINS = {
    GGML: "This is the same model of GPU, so they are not scaled.",
    GGML + SCALED: "This GPU is another, so each is scaled by the measured stream over the stored one.",
}

TUNED = Ratio("stored ggml / Kiln", "library_us")
RATIOS = (
    TUNED,
    Ratio("stored ggml / Kiln, untuned", "library_us", "untuned_us"),
    Ratio("stored ggml / Kiln, general", "library_us", "general_us"),
    Ratio("stored ggml / Kiln, no overlap", "library_us", "serial_us"),
    Ratio("stored ggml / stream", "library_us", "stream_us"),
)
TOTALS = {
    "Kiln, us": "kiln_us",
    "Kiln, no overlap, us": "serial_us",
    "stream, us": "stream_us",
    "stored stream, us": "stored_stream_us",
}


def batch_of(row: Row) -> int:
    return Key.parse(row.key).sizes("m")[0]


def matrix_of(row: Row) -> tuple[str, int, int]:
    key = Key.parse(row.key)
    k, n = key.sizes("k", "n")
    return key.fields.get("type", DEFAULT_TYPE), k, n


def by_batch(rows: list[Row]) -> dict[int, list[Row]]:
    return group(sorted(rows, key=batch_of), batch_of)


def total_time(layers: list[Row], column: str) -> str:
    us = total(layers, column)
    return f"{us:,.0f}" if us else ""


def worst_error(layers: list[Row]) -> str:
    errors = [row.error for row in layers if row.error is not None]
    return f"{max(errors):.1e}".replace("e-0", "e-") if len(errors) == len(layers) else ""


def model_table(model: str, rows: list[Row]) -> str:
    batches = by_batch(rows)
    columns = batches.values()
    lines = [
        *([ratio.heading, *(span(ratio.of_all([layers])) for layers in columns)] for ratio in RATIOS),
        *([heading, *(total_time(layers, column) for layers in columns)] for heading, column in TOTALS.items()),
        ["Kiln's worst error", *map(worst_error, columns)],
        ["ggml's error, stored", *(GGML_ERROR for _ in columns)],
    ]
    return table([model, *(f"m={m}" for m in batches)], lines)


def call_times(rows: list[Row], *columns: str) -> str:
    """Each column's mean over the rows that have it."""
    found = ([us for row in rows if (us := getattr(row, column))] for column in columns)
    return "; ".join(f"{fmean(times):.1f}" if times else "none" for times in found) if rows else ""


def matrix_table(rows: list[Row]) -> str:
    batches = by_batch(rows)
    lines = (
        [
            *map(str, matrix),
            *(call_times(by_batch(members).get(m, []), "kiln_us", "library_us") for m in batches),
            call_times(members, "stream_us", "stored_stream_us"),
        ]
        for matrix, members in group(sorted(rows, key=matrix_of), matrix_of).items()
    )
    return table(["type", "k", "n", *(f"m={m}" for m in batches), "stream; stored stream"], lines)


def paragraphs(rows: list[Row], machine: dict[str, Any]) -> list[str]:
    setting = "{gpu}, driver {driver}. ggml's times are stored ones, of version 0.21 on an H100.".format(**machine)
    origins = [words for peer, words in ORIGINS.items() if any(row.peer == peer for row in rows)]
    return [
        "\n".join([setting, *origins]),
        *(model_table(model, layers) for model, layers in sorted(by_model(rows).items())),
        "**Microseconds of one call: Kiln; stored ggml**",
        matrix_table(rows),
    ]


def bars(rows: list[Row]) -> list[Bar]:
    parts = group(rows, lambda row: (row.model, batch_of(row))).values()
    return [TUNED.of_all(parts), "over ggml's stored times, for each model and m"]
