"""The section of a family with no module of its own: Kiln beside the fastest library, torch.compile and a copy."""

from typing import Any

from chart import Bar
from rows import Row
from tables import GENERAL, UNTUNED, Ratio, by_model, group, span, table

KIND = ("op", "dtype", "layout")

LIBRARY = Ratio("fastest library / Kiln", "library_us")
COMPILER = Ratio("torch.compile / Kiln", "compiler_us")
MAIN = (LIBRARY, COMPILER, Ratio("Kiln / copy", "kiln_us", "copy_us"))
PACKS = (UNTUNED, GENERAL)


def by_kind(rows: list[Row]) -> dict[tuple[str, str, str], list[Row]]:
    return group(rows, lambda row: (row.op, row.dtype, row.layout))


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


def paragraphs(rows: list[Row], machine: dict[str, Any]) -> list[str]:
    setting = "{gpu}, driver {driver}, PyTorch {pytorch}, cuDNN {cudnn}.".format(**machine)
    if len(by_model(rows)) == 1:
        return [setting, summary_table(rows, MAIN + PACKS)]
    return [
        setting,
        *(paragraph for ratio in MAIN for paragraph in model_table(rows, ratio)),
        "**Times of the other packs**, from the best model to the worst",
        summary_table(rows, PACKS),
    ]


def bars(rows: list[Row]) -> list[Bar]:
    models = group(rows, lambda row: (row.dtype, row.layout, row.model)).values()
    return [ratio.of_all(models) for ratio in (LIBRARY, COMPILER)]
