"""GPU_invariance.csv: the sizes of batch at which each contender changed the bits that rows have alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from pathlib import Path

from layers import BadInput
from rows import read_cells, write_lines
from tables import group, table

INVARIANCE = "invariance"  # its name on the command line and in the docs
KILN = "kiln"
TITLES = {KILN: "Kiln", "cublas": "cuBLAS"}


@dataclass(frozen=True, order=True)
class Trial:
    op: str
    dtype: str
    layout: str
    k: int
    n: int
    contender: str
    sizes: tuple[int, ...]  # of the batches that were compared with m=1
    changed: tuple[int, ...]  # those of them in which a row had other bits

    @property
    def subject(self) -> tuple[str, str, str, int, int, str]:
        return self.op, self.dtype, self.layout, self.k, self.n, self.contender


COLUMNS = [field.name for field in fields(Trial)]


def invariance_path(results: Path) -> Path:
    return results.with_stem(f"{results.stem}_{INVARIANCE}")


def parse_trial(place: str, cells: dict[str, str]) -> Trial:
    try:
        k, n = int(cells["k"]), int(cells["n"])
        sizes, changed = (tuple(map(int, cells[column].split())) for column in ("sizes", "changed"))
    except ValueError:
        raise BadInput(f"{place}: k, n, sizes and changed must hold whole numbers") from None
    if not set(changed) <= set(sizes):
        raise BadInput(f"{place}: changed={cells['changed']!r} must be among the sizes")
    return Trial(cells["op"], cells["dtype"], cells["layout"], k, n, cells["contender"], sizes, changed)


def read_trials(results: Path) -> list[Trial]:
    """Those beside the results. A file that does not exist has none."""
    return [parse_trial(place, cells) for place, cells in read_cells(invariance_path(results), COLUMNS).items()]


def store_trials(results: Path, trials: Iterable[Trial], is_dropped: Callable[[Trial], bool] = lambda _: False) -> None:
    """Each trial takes the place of the one with its subject. Of the other stored trials, the dropped ones go."""
    kept = [trial for trial in read_trials(results) if not is_dropped(trial)]
    merged = sorted({trial.subject: trial for trial in [*kept, *trials]}.values())
    lines = ([*trial.subject, *(" ".join(map(str, m)) for m in (trial.sizes, trial.changed))] for trial in merged)
    write_lines(invariance_path(results), COLUMNS, lines)


def score(trials: list[Trial], contender: str) -> str:
    own = [trial for trial in trials if trial.contender == contender]
    tried, changed = sum(len(trial.sizes) for trial in own), sum(len(trial.changed) for trial in own)
    return f"{tried - changed} of {tried}" if own else ""


def titles(trials: list[Trial]) -> dict[str, str]:
    """Of the contenders, Kiln first."""
    names = sorted({trial.contender for trial in trials}, key=lambda name: (name != KILN, name))
    return {name: TITLES.get(name, name) for name in names}


def paragraphs(trials: list[Trial]) -> list[str]:
    columns = titles(trials)
    kinds = group(sorted(trials), lambda trial: (trial.op, trial.dtype, trial.layout))
    lines = ([*kind, *(score(members, name) for name in columns)] for kind, members in kinds.items())
    return ["**Batches whose rows kept the bits of m=1**", table(["op", "dtype", "layout", *columns.values()], lines)]


def headline(trials: list[Trial]) -> str:
    scores = ", and ".join(f"{score(trials, name)} with {title}" for name, title in titles(trials).items())
    return f"GEMM batches whose rows kept the bits that they have alone: {scores}."
