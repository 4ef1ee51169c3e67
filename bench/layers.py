"""The layers of real models: reading a workload, and matching it to the keys that a pack lists."""

import codecs
import csv
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parent / "workloads"

Cases = dict[str, dict[str, int]]  # for each key, how often each model has it


class BadInput(Exception):
    """A mistake in a file or a command line, for which the message is enough."""


@dataclass(frozen=True)
class Key:
    """An op with all its fields, those at their default too."""

    op: str
    fields: dict[str, str]

    @staticmethod
    def parse(text: str) -> "Key":
        op, *pairs = text.split()
        return Key(op, dict(pair.split("=") for pair in pairs))

    def __str__(self) -> str:
        return " ".join([self.op, *(f"{name}={value}" for name, value in self.fields.items())])

    def sizes(self, *names: str) -> list[int]:
        return [int(self.fields[name]) for name in names]

    @property
    def precision(self) -> str:
        """The dtype, or tf32 for f32 on tensor cores."""
        dtype = self.fields["dtype"]
        return "tf32" if dtype == "f32" and self.fields.get("math") == "tensor" else dtype

    @property
    def layout(self) -> str:
        return next((value for name, value in self.fields.items() if name.endswith("layout")), "")


@dataclass(frozen=True)
class Layer:
    model: str
    count: int
    fields: dict[str, str]


def read_table(path: Path) -> tuple[list[str], dict[str, dict[str, str]]]:
    """A CSV file's headings, and for each FILE:LINE its cells by heading."""
    data = path.read_bytes()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    lines = [
        (f"{path}:{number}", line)
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip(' \t,;|"') and not line.lstrip().startswith(("#", "sep="))
    ]
    if not lines:
        return [], {}

    delimiter = max(",;\t|", key=lines[0][1].count)

    def split(line: str) -> list[str]:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]

    headings = [heading.lower() for heading in split(lines[0][1])]
    table = {}
    for place, line in lines[1:]:
        cells = split(line)
        if len(cells) < len(headings) or any(cells[len(headings) :]):
            raise BadInput(f"{place}: the row has {len(cells)} cells under {len(headings)} headings")
        table[place] = {heading: cell for heading, cell in zip(headings, cells, strict=False) if heading}
    return headings, table


def read_workload(path: Path) -> list[Layer]:
    _, table = read_table(path)
    layers = []
    for place, cells in table.items():
        model, count = cells.pop("model", ""), cells.pop("count", "")
        if not model:
            raise BadInput(f"{place}: the layer needs a model")
        if not count.isdecimal() or int(count) == 0:
            raise BadInput(f"{place}: count={count!r} must be a whole number from 1 up")
        layers.append(Layer(model, int(count), {name: cell.lower() for name, cell in cells.items() if cell}))
    return layers


class Workloads:
    """Those in a folder, to say which of them a row of results belongs to."""

    def __init__(self, folder: Path = WORKLOADS) -> None:
        self.folder = folder
        self.models = {path.stem: {layer.model for layer in read_workload(path)} for path in folder.glob("*.csv")}

    def find(self, op: str, model: str) -> str:
        """Of the op's family, the one with that model. A model that none has any more counts to the main one."""
        family = self.family_of(op)
        names = sorted(name for name, models in self.models.items() if name.startswith(family) and model in models)
        if len(names) > 1:
            raise BadInput(f"{self.folder}: '{model}' is a model of {' and '.join(names)}, but may be of only one")
        return names[0] if names else family

    def family_of(self, op: str) -> str:
        names = [name for name in self.models if op.startswith(name)]
        if not names:
            raise BadInput(f"{self.folder}: the name of a workload must start that of the op '{op}'")
        return max(names, key=len)


def count_by_model(key: Key, layers: list[Layer]) -> dict[str, int]:
    """How often each model has a layer of this key's shape."""
    counts: Counter[str] = Counter()
    for layer in layers:
        if layer.fields.items() <= key.fields.items():
            counts[layer.model] += layer.count
    if not counts:
        raise BadInput(f"no layer of the workload spells the shape of '{key}'; sizes must be plain digits")
    return dict(counts)


def choose_cases(packs: Path, workloads: list[str], patterns: list[str], models: list[str]) -> dict[str, Cases]:
    def is_wanted(key: str, counts: dict[str, int]) -> bool:
        is_in_model = not models or any(model in counts for model in models)
        return is_in_model and all(re.search(pattern, key) for pattern in patterns)

    built = {path.parent.name: path for path in sorted(packs.glob("*/cases.json"))}
    chosen = {}
    known: set[str] = set()
    for name in workloads or built:
        if name not in built:
            raise BadInput(f"{packs} has no workload '{name}', only: {', '.join(built)}")
        cases: Cases = json.loads(built[name].read_bytes())
        if matching := {key: counts for key, counts in cases.items() if is_wanted(key, counts)}:
            chosen[name] = matching
        known.update(*cases.values())
    for model in set(models) - known:
        raise BadInput(f"--model {model}: these workloads have {', '.join(sorted(known)) or 'none'}")
    if not chosen:
        wanted = " and ".join(f"'{pattern}'" for pattern in patterns)
        wanted += f" in {' or '.join(models)}" if models else ""
        raise BadInput(f"no key in {packs} matches {wanted}" if built else f"{packs} has no packs")
    return chosen
