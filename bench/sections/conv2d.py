"""Convolution beside PyTorch: each model's total for a type and pass against its target, and the layers that lose."""

from typing import Any

from chart import Bar
from layers import Key
from rows import Row
from tables import UNTUNED, Ratio, by_model, group, span, table, total

PEER = Ratio("peer / Kiln", "library_us")
SETTING = "{gpu}, driver {driver}, PyTorch {pytorch}, cuDNN {cudnn}."
MODELS = {"resnet50": "ResNet-50", "mobilenet_v2": "MobileNetV2", "resnext50_32x4d": "ResNeXt-50 (grouped)"}
TYPES = {"bf16": "bf16", "tf32": "TF32", "f32": "strict f32"}
PASSES = ("fwd", "dgrad", "wgrad")
TOTALS = {"Kiln, us": "kiln_us", "peer, us": "library_us", "floor, us": "floor_us"}
LAYER = {"c": "c", "k": "k", "image": "h", "filter": "r", "stride": "stride_h", "groups": "groups"}
LEAST_TIE = 0.995  # which is written as 1.00

# For a model, type and pass: what the peer's time over Kiln's must be, and its goal.
TARGETS = {
    (model, dtype, name): targets
    for models, dtype, names, targets in [
        (["resnet50"], "bf16", ["fwd"], (1.0, 1.4)),
        (["resnet50"], "bf16", ["dgrad", "wgrad"], (0.9, 1.5)),
        (["mobilenet_v2"], "bf16", list(PASSES), (1.1, 1.5)),
        (["resnext50_32x4d"], "bf16", list(PASSES), (1.1, 2.0)),
        (list(MODELS), "tf32", list(PASSES), (1.0, 2.0)),
        (["resnet50"], "f32", ["fwd"], (0.9, 1.3)),
    ]
    for model in models
    for name in names
}


def pass_of(row: Row) -> str:
    return row.op.removeprefix("conv2d_")


def type_of(row: Row) -> str:
    return f"{TYPES.get(row.dtype, row.dtype)} {row.layout}"


def in_order(rows: list[Row]) -> list[Row]:
    """By type, model and pass, as they are listed above. Any others come last."""

    def rank(name: str, known: list[str]) -> int:
        return [*known, name].index(name)

    return sorted(
        rows, key=lambda row: (rank(row.dtype, [*TYPES]), rank(row.model, [*MODELS]), PASSES.index(pass_of(row)))
    )


def by_case(rows: list[Row]) -> list[list[Row]]:
    return list(group(in_order(rows), lambda row: (type_of(row), row.model, row.op)).values())


def case_line(layers: list[Row]) -> list[str]:
    first = layers[0]
    targets = TARGETS.get((first.model, first.dtype, pass_of(first)))
    totals = (total(layers, column) for column in TOTALS.values())
    return [
        type_of(first),
        MODELS.get(first.model, first.model),
        pass_of(first),
        span(PEER.of_all([layers])),
        *([f"{target:.1f}" for target in targets] if targets else ["", ""]),
        *(f"{us:.0f}" if us else "" for us in totals),
        span(UNTUNED.of_all([layers])),
    ]


def layer_of(row: Row) -> tuple[int, ...]:
    fields = {"stride_h": "1", "groups": "1"} | Key.parse(row.key).fields  # a row's key leaves out the defaults
    return tuple(int(fields[name]) for name in LAYER.values())


def call_of(row: Row) -> str:
    return f"{TYPES.get(row.dtype, row.dtype)} {pass_of(row)}"


def losing_layers(rows: list[Row]) -> list[str]:
    """A line for each layer, and a column for each type and pass in which any loses."""
    losing = [row for row in in_order(rows) if (PEER.of([row]) or 1) < LEAST_TIE]
    if not losing:
        return ["No layer is slower than its peer."] if PEER.of(rows) else []
    lost = {(layer_of(row), call_of(row)): span(PEER.of_all([[row]])) for row in losing}
    calls = [call for call in group(in_order(rows), call_of) if call in map(call_of, losing)]
    lines = (
        [MODELS.get(model, model), *map(str, layer), *(lost.get((layer, call), "") for call in calls)]
        for model, layers in by_model(losing).items()
        for layer in sorted(group(layers, layer_of))
    )
    headings = ["model", *LAYER, *calls]
    return [f"**The layers that lose: {PEER.heading}**", table(headings, lines)]


def totals_table(rows: list[Row]) -> str:
    headings = ["type", "model", "pass", PEER.heading, "must", "goal", *TOTALS, UNTUNED.heading]
    return table(headings, map(case_line, by_case(rows)))


def paragraphs(rows: list[Row], machine: dict[str, Any]) -> list[str]:
    return [SETTING.format(**machine), totals_table(rows), *losing_layers(rows)]


def every_layer(rows: list[Row]) -> list[str]:
    def times(row: Row) -> str:
        return "/".join(f"{us:.1f}" for us in (row.kiln_us, row.library_us) if us)

    def line(calls_of_layer: list[Row]) -> list[str]:
        first, cells = calls_of_layer[0], {call_of(row): times(row) for row in calls_of_layer}
        return [" ".join(map(str, layer_of(first))), str(first.count), *(cells.get(call, "") for call in calls)]

    calls = list(group(in_order(rows), call_of))
    parts = []
    for model, members in by_model(in_order(rows)).items():
        lines = (line(layer) for _, layer in sorted(group(members, layer_of).items()))
        parts += [f"**{MODELS.get(model, model)}: Kiln/peer, us**", table([" ".join(LAYER), "count", *calls], lines)]
    return [*parts, totals_table(rows)]


def bars(rows: list[Row]) -> list[Bar]:
    return [PEER.of_all(by_case(rows)), "over PyTorch with cuDNN, for each model and type"]


def headline(rows: list[Row]) -> str:
    def item(members: list[Row]) -> str:
        speeds = {model: span(PEER.of_all(by_case(layers))) for model, layers in by_model(members).items()}
        figures = "; ".join(f"{speed} for {MODELS.get(model, model)}" for model, speed in speeds.items() if speed)
        passes = ", forward" if {pass_of(row) for row in members} == {"fwd"} else ""
        return f"- in {type_of(members[0])}{passes}: {figures}" if figures else ""

    items = filter(None, map(item, group(in_order(rows), type_of).values()))
    return "\n".join(
        ["Convolution's speed over PyTorch's with cuDNN, from the worst pass to the best, is:", "", *items]
    )
