"""Prints, as Markdown, the time to the first result and the bytes shipped, for Kiln, cuDNN, cuBLAS and Triton."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from problem import SPATIAL, C, N
from with_cublas import SIDE

KEY = f"instance_norm_fwd n={N} c={C} spatial={SPATIAL}"
TOLERANCE = 1e-4
FEWEST_RUNS, MOST_RUNS = 3, 9
SECONDS_EACH = 5  # after which a contender that has had its fewest runs gets no more
SECONDS_TO_HANG = 60

COLUMNS = ["", "from process start, ms", "from a context, ms", "its range", "runs", "MB used", "MB installed"]
STEPS = ["open", "lookup", "workspace", "launch", "synchronise"]
FAILED = "failed"
METHOD = f"""\
Medians of fresh processes, with the file cache warm and each result checked. cuBLAS multiplies two f32 matrices of
{SIDE} x {SIDE}; the others compute `{KEY}`, which for cuDNN is a batch norm.

- **From process start** includes making the context and copying the input. The peers run in Python, whose own start is
  left out. cuDNN and cuBLAS are called through ctypes. Triton needs PyTorch, whose import counts in this column only.
- **From a context** begins with the input on the device and no kernel yet launched, at `kiln_open`, at loading cuDNN or
  cuBLAS, or at `import triton`. It ends when the result is finished.
- **Used** is the pack and the stripped libkiln.so, or the files of the libraries that the peer mapped, without the
  driver's and the system's. Triton also needs PyTorch, its own Python files and, to fill its cache, ptxas and a C
  compiler. **Installed** is the peer's own wheel, without those that it requires."""

Command = Sequence[str | Path]


class Failure(Exception):
    pass


@dataclass
class Run:
    """One process's report. Moments are in seconds, on the monotonic clock."""

    started: float
    context: float
    finished: float
    error: float

    steps: dict[str, float] = field(default_factory=dict)  # Kiln's only

    version: str = ""  # the peers' only
    mapped: dict[str, int] = field(default_factory=dict)
    installed: int = 0


def output_of(command: Command) -> str:
    try:
        process = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=SECONDS_TO_HANG)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(error) from error
    if process.returncode:
        raise Failure(f"exit status {process.returncode}: {process.stderr.strip()}")
    return process.stdout


def run_once(command: Command) -> Run:
    spawned = time.monotonic()
    output = output_of(command)
    try:
        run = Run(**{"started": spawned} | json.loads(output))
    except (ValueError, TypeError) as error:
        raise Failure(f"what it printed is not a report: {output!r}") from error
    if not run.error <= TOLERANCE:
        raise Failure(f"the result is wrong: its relative error is {run.error}, and at most {TOLERANCE} is allowed")
    return run


def run_repeatedly(command: Command) -> list[Run]:
    deadline = time.monotonic() + SECONDS_EACH
    run_once(command)  # warms the caches
    runs: list[Run] = []
    while len(runs) < FEWEST_RUNS or (len(runs) < MOST_RUNS and time.monotonic() < deadline):
        runs.append(run_once(command))
    return runs


def measure(name: str, command: Command) -> list[Run]:
    """No runs, if any of them failed."""
    try:
        runs = run_repeatedly(command)
    except Failure as failure:
        print(f"{name}: {failure}", file=sys.stderr)
        return []
    files = "".join(f", {file} has {size:,} bytes" for file, size in sorted(runs[0].mapped.items()))
    print(f"{name}: relative error {runs[0].error:.1e}{files}", file=sys.stderr)
    return runs


def milliseconds(seconds: float) -> str:
    return f"{1e3 * seconds:,.{2 if seconds < 0.01 else 0}f}"


def megabytes(count: int) -> str:
    return f"{count / 1e6:,.{2 if count < 1e7 else 0}f}"


def time_cells(runs: list[Run]) -> list[str]:
    from_context = [run.finished - run.context for run in runs]
    return [
        milliseconds(median(run.finished - run.started for run in runs)),
        milliseconds(median(from_context)),
        f"{milliseconds(min(from_context))} to {milliseconds(max(from_context))}",
        str(len(runs)),
    ]


def shipped_by_kiln(library: Path, pack: Path) -> str:
    with tempfile.NamedTemporaryFile() as stripped:
        try:
            output_of(["strip", "-o", stripped.name, library])
        except Failure as failure:
            print(f"cannot strip {library}: {failure}", file=sys.stderr)
            return FAILED
        return megabytes(Path(stripped.name).stat().st_size + pack.stat().st_size)


def failed_row(name: str) -> list[str]:
    return [name] + [FAILED] * (len(COLUMNS) - 1)


def kiln_row(program: Path, pack: Path, runs: list[Run]) -> list[str]:
    name = f"Kiln, {pack.name}"
    if not runs:
        return failed_row(name)
    shipped = shipped_by_kiln(program.parent.parent / "lib/libkiln.so.0", pack)
    return [name, *time_cells(runs), shipped, shipped]


def peer_row(name: str, script: str, *arguments: str) -> list[str]:
    runs = measure(name, [sys.executable, Path(__file__).with_name(script), *arguments])
    if not runs:
        return failed_row(name)
    run = runs[0]
    return [f"{name} ({run.version})", *time_cells(runs), megabytes(sum(run.mapped.values())), megabytes(run.installed)]


def peer_rows() -> list[list[str]]:
    with tempfile.TemporaryDirectory() as cache:
        return [
            peer_row("cuDNN", "with_cudnn.py"),
            peer_row("cuBLAS", "with_cublas.py"),
            peer_row("Triton, empty cache", "with_triton.py"),
            peer_row("Triton, warm cache", "with_triton.py", cache),
        ]


def steps_row(pack: Path, runs: list[Run]) -> list[str]:
    return [pack.name, *(milliseconds(median(run.steps[step] for run in runs)) for step in STEPS)]


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for cells in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(cell.replace("|", r"\|") for cell in cells), "|")
    print()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="bin/bench_first_result, in a folder that also has lib/libkiln.so.0")
    parser.add_argument("packs", type=Path, nargs="+", metavar="pack", help=f"one that serves '{KEY}'")
    options = parser.parse_args()
    program = options.program.absolute()

    ours = {pack: measure(f"Kiln, {pack}", [program, pack, KEY]) for pack in options.packs}
    rows = [kiln_row(program, pack, runs) for pack, runs in ours.items()] + peer_rows()
    print_table(COLUMNS, rows)
    print_table(["Kiln from a context, ms", *STEPS], [steps_row(pack, runs) for pack, runs in ours.items() if runs])
    print(METHOD)
    return 1 if any(FAILED in row for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
