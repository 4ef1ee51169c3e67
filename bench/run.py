"""Times Kiln beside its peers, with the folder that packs.py filled. It needs a GPU and PyTorch, but no compiler."""

import argparse
import gc
import importlib
import json
import re
import subprocess
import sys
import tempfile
import time
import traceback
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import floor
import invariance
import torch
from batches import try_batches, with_batch
from compiling import cache_misses, fill_cache
from contenders import load_family, peer_of
from contest import hold_contest
from invariance import INVARIANCE, KILN, Trial, read_trials, store_trials
from layers import BadInput, Cases, Key, Workloads, choose_cases
from overlap import time_serially
from rows import COMPILER, SERIAL, Row, order, read_rows, store_rows, write_atomically
from sections import load_section

PACKS = ("tuned", "untuned", "general")
OPTIONAL = (*PACKS[1:], INVARIANCE)  # what --without takes besides peers
STORING_SECONDS = 10  # between two writings of the results, which can take longer than a key's timing


@dataclass(frozen=True)
class Workload:
    name: str
    cases: Cases
    folder: Path  # of its packs
    packs: dict[str, Any]
    without: list[str]
    results: Path | None  # None to store nothing
    is_whole: bool
    shows_layers: bool


def import_binding(packs: Path, scratch: str) -> Any:
    """From the wheel that was built with the packs, whatever is installed."""
    wheel = next(packs.glob("kiln*.whl"), None)
    if wheel is None:
        raise BadInput(f"{packs} has no wheel of the binding: fill it with `make bench-packs`")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(scratch)
    sys.path.insert(0, scratch)
    return importlib.import_module("kiln")


def default_results() -> Path:
    """h100.csv for an "NVIDIA H100 80GB HBM3"."""
    words = re.findall(r"[a-z0-9]+", torch.cuda.get_device_name().lower())
    model = next((word for word in words if not word.isalpha()), words[-1])
    return Path(__file__).parent / "results" / f"{model}.csv"


def driver_version() -> str:
    try:
        query = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
        return subprocess.run(query, check=True, capture_output=True, text=True).stdout.split()[0]
    except (OSError, subprocess.CalledProcessError):
        return "unknown"


def describe_machine() -> dict[str, Any]:
    cudnn = torch.backends.cudnn.version()
    return {
        "gpu": torch.cuda.get_device_name(),
        "driver": driver_version(),
        "pytorch": str(torch.__version__),
        "cudnn": f"{cudnn // 10000}.{cudnn // 100 % 100}.{cudnn % 100}",
        "copy_tb_per_s": round(floor.bytes_per_us() / 1e6, 2),
    }


def record_machine(path: Path, workload: str, machine: dict[str, Any]) -> None:
    machines = (json.loads(path.read_bytes()) if path.exists() else {}) | {workload: machine}
    write_atomically(path, json.dumps(dict(sorted(machines.items())), indent=2) + "\n")


def measure_key(workload: Workload, key: Key, serial_us: dict[str, float]) -> list[Row]:
    """No rows unless all of Kiln's packs were right."""
    plans = {name: pack.plan(str(key)) for name, pack in workload.packs.items()}
    outcome = hold_contest(load_family(workload.name), key, plans, workload.without)
    canonical = plans["tuned"].key
    times = outcome.microseconds | ({SERIAL: serial_us[canonical]} if canonical in serial_us else {})
    print(" ", *(f"{name}={us:.2f}" for name, us in times.items()), f"floor={outcome.floor_us:.2f}", flush=True)
    for name, failure in outcome.failures.items():
        print(f"  {name} {'FAILED' if name in PACKS else 'is left out'}: {failure}", flush=True)

    if not all(name in times for name in plans):
        return []
    others = {name: us for name, us in times.items() if name not in PACKS}
    error = max(outcome.errors[name] for name in plans)
    figures = (times["tuned"], times.get("untuned"), times.get("general"), outcome.floor_us, others, error)
    return [
        Row(key.op, key.precision, key.layout, model, count, canonical, *figures)
        for model, count in workload.cases[str(key)].items()
    ]


def measure_workload(workload: Workload) -> list[str]:
    """Stores the rows as it goes, prints the report's tables of them, and returns what went wrong."""
    start = time.monotonic()
    keys = [Key.parse(text) for text in workload.cases]
    family = load_family(workload.name)
    if COMPILER not in workload.without and any(COMPILER in family.peers(key) for key in keys):
        fill_cache(workload.name, keys)
    serial_us = {}
    if family.is_also_serial:
        serial_us = time_serially(workload.folder.parent / "kiln", workload.folder / "tuned.kiln", workload.cases)
    machine = describe_machine()
    print(f"{workload.name}: {machine}", flush=True)
    if workload.results:
        record_machine(workload.results.with_suffix(".json"), workload.name, machine)

    rows, failed = [], []
    stored_at = start
    for number, key in enumerate(keys, 1):
        print(f"[{number}/{len(keys)}, {time.monotonic() - start:.0f} s] {key}", flush=True)
        gc.collect()
        torch.cuda.empty_cache()  # only this frees the memory of dead graphs
        try:
            measured = measure_key(workload, key, serial_us)
        except Exception:
            traceback.print_exc()
            measured = []
        if not measured:
            failed.append(str(key))
        rows += measured
        # A failure may have broken the context, and then the next key ends the run.
        if workload.results and (not measured or number == len(keys) or time.monotonic() > stored_at + STORING_SECONDS):
            store_rows(workload.results, rows)
            stored_at = time.monotonic()

    if workload.results and workload.is_whole and not failed:
        workloads = Workloads()
        store_rows(workload.results, rows, lambda row: workloads.find(row.op, row.model) == workload.name)
    if rows:
        section = load_section(workload.name)
        rows.sort(key=order)
        print(*(section.every_layer(rows) if workload.shows_layers else section.paragraphs(rows, machine)), sep="\n\n")
    place = f"in {workload.results}" if workload.results else "not stored"
    print(f"{workload.name}: {len(rows)} rows, {place}, after {time.monotonic() - start:.0f} s", flush=True)
    return [f"{key} gave no row" for key in failed]


def measure_invariance(workload: Workload) -> list[str]:
    """Of a family's main workload, once for the keys that differ only in m. Returns what went wrong."""
    family = load_family(workload.name)
    keys = (key for key in map(Key.parse, workload.cases) if key.op in family.batched)
    distinct = {str(with_batch(key, 1)): key for key in keys if key.op.startswith(workload.name)}

    trials: list[Trial] = []
    failed = []
    for text, key in distinct.items():
        try:
            tried = try_batches(family, key, workload.packs["tuned"], workload.without)
        except Exception:
            traceback.print_exc()
            failed.append(f"{text} could not be tried in other batches")
            continue
        changed = next(trial.changed for trial in tried if trial.contender == KILN)
        if changed:
            failed.append(f"{text} has other bits at m={', '.join(map(str, changed))}")
        trials += tried

    if trials:
        print(*invariance.paragraphs(trials), sep="\n\n", flush=True)
    if trials and workload.results:
        store_trials(workload.results, trials, lambda trial: workload.is_whole and trial.op in family.batched)
    return failed


def check_without(names: list[str], chosen: dict[str, Cases]) -> None:
    keys = [(load_family(workload), Key.parse(text)) for workload, cases in chosen.items() for text in cases]
    known = {peer_of(entry) for family, key in keys for entry in family.peers(key)}
    for name in set(names) - known - set(OPTIONAL):
        raise BadInput(f"--without {name}: these keys can go without {', '.join([*sorted(known), *OPTIONAL])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="by default all that were built")
    parser.add_argument("--packs", type=Path, required=True, metavar="DIR", help="the folder that packs.py filled")
    parser.add_argument(
        "--only", action="append", default=[], metavar="PATTERN", help="a regular expression that a key must contain"
    )
    parser.add_argument("--model", action="append", default=[], metavar="NAME", help="just the keys of this model")
    parser.add_argument(
        "--without", action="append", default=[], metavar="NAME", help=f"a peer, or one of {', '.join(OPTIONAL)}"
    )
    parser.add_argument("--layers", action="store_true", help="print each layer's times, not the report's tables")
    parser.add_argument("--print-only", action="store_true", help="store nothing; implied by leaving a pack out")
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default bench/results/GPU.csv")
    options = parser.parse_args()

    chosen = choose_cases(options.packs, options.workloads, options.only, options.model)
    for name in chosen:
        if options.layers and not hasattr(load_section(name), "every_layer"):
            raise BadInput(f"--layers: the workload '{name}' has no such table")
    if options.without:
        check_without(options.without, chosen)
    if not torch.cuda.is_available():
        raise BadInput("PyTorch finds no GPU")
    entered = [pack for pack in PACKS if pack not in options.without]
    is_stored = len(entered) == len(PACKS) and not options.print_only  # a row's times are all from one run
    results = (options.out or default_results()) if is_stored else None
    if results:  # a damaged file is refused before anything is measured
        read_rows(results)
        read_trials(results)
    torch.cuda.set_stream(torch.cuda.Stream())  # the default stream cannot be captured
    gc.disable()  # a graph that was collected during a capture would break it, so garbage goes between keys
    gc.freeze()  # which is quick without the modules

    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        kiln = import_binding(options.packs, scratch)
        for name, cases in chosen.items():
            folder = options.packs.resolve() / name
            built = [pack for pack in entered if pack != "general" or (folder / "general.kiln").exists()]
            packs = {pack: kiln.open(folder / f"{pack}.kiln") for pack in built}
            is_whole = not options.only and not options.model
            workload = Workload(name, cases, folder, packs, options.without, results, is_whole, options.layers)
            failed += measure_workload(workload)
            if INVARIANCE not in options.without:
                failed += measure_invariance(workload)
    if cache_misses():
        print(f"{cache_misses()} compiled peers were not in the cache, which made the run slower")
    if failed:
        sys.exit("run.py failed:\n  " + "\n  ".join(failed))


if __name__ == "__main__":
    try:
        main()
    except re.error as error:
        sys.exit(f"run.py: --only {error.pattern!r}: {error}")
    except (BadInput, OSError) as error:
        sys.exit(f"run.py: {error}")
