"""How a build's time and memory grow with its variants, and how much of them is kilnc's own.

    python3 bench/large_builds.py build/bin/kilnc /tmp/large [--variants 200 2000] [--only conv2d] [--sm 80] [-j N]

It needs nvcc and Linux, and no GPU. Each size is built from nothing, in a new folder within the one that is named.
"""

import argparse
import itertools
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Fields = dict[str, object]
Rule = Callable[[random.Random], Fields]

BATCHES = [1, 2, 4, 8, 16, 32, 64, 128]
SIDES = [7, 14, 28, 56, 112]
CHANNELS = [32, 64, 96, 128, 192, 256, 384, 512, 1024]
WIDTHS = [512, 768, 1024, 1536, 2048, 3072, 4096, 5120, 8192, 11008, 14336]

# ---- The manifests ----


def image(draw: random.Random) -> Fields:
    return {"n": draw.choice(BATCHES), "c": draw.choice(CHANNELS)}


def convolution(draw: random.Random) -> Fields:
    side, taps, stride = draw.choice(SIDES), draw.choice([1, 3]), draw.choice([1, 1, 1, 2])
    fields = image(draw) | {"h": side, "w": side, "k": draw.choice(CHANNELS), "r": taps, "s": taps}
    fields |= {"pad_h": taps // 2, "pad_w": taps // 2, "stride_h": stride, "stride_w": stride}
    is_depthwise = taps == 3 and draw.random() < 0.2
    return fields | {"k": fields["c"], "groups": fields["c"]} if is_depthwise else fields


def pooling(draw: random.Random) -> Fields:
    side = draw.choice(SIDES)
    return image(draw) | {"h": side, "w": side, "r": 3, "s": 3, "stride_h": 2, "stride_w": 2, "pad_h": 1, "pad_w": 1}


def norm(draw: random.Random) -> Fields:
    return image(draw) | {"spatial": draw.choice(SIDES) ** 2}


def product(draw: random.Random) -> Fields:
    return {"m": 64 * draw.choice(BATCHES), "k": draw.choice(WIDTHS), "n": draw.choice(WIDTHS)}


def decoding(draw: random.Random) -> Fields:
    return {"m": draw.choice([1, 2, 4, 8]), "k": draw.choice(WIDTHS), "n": draw.choice(WIDTHS)}


NHWC, TF32 = "dtype: bf16, layout: nhwc", "dtype: f32, math: tensor"
MIX: list[tuple[str, str, Rule]] = [
    *((f"conv2d_{step}", types, convolution) for step in ["fwd", "dgrad", "wgrad"] for types in [NHWC, TF32]),
    *((f"gemm_{step}", "dtype: bf16", product) for step in ["fwd", "dx", "dw"]),
    ("gemm_fwd", "dtype: f16, weight_layout: nk", product),
    *((f"batch_norm_{step}", NHWC, norm) for step in ["train", "infer", "bwd"]),
    *((f"instance_norm_{step}", "dtype: f32", norm) for step in ["fwd", "bwd"]),
    *(("qgemv", f"type: {blocks}", decoding) for blocks in ["q4_k", "q6_k", "q8_0"]),
    ("pool2d", f"{NHWC}, mode: max", pooling),
    ("convert", "dtype: f32, out_dtype: bf16, out_layout: nhwc", norm),
]


def entries(op: str, types: str, rule: Rule) -> Iterator[str]:
    """Each shape once, in an order that is the same in every run."""
    draw, seen = random.Random(op + types), set()
    for _ in range(100_000):
        shape = ", ".join(f"{name}: {value}" for name, value in rule(draw).items())
        if shape not in seen:
            seen.add(shape)
            yield f"  - {{op: {op}, {types}, {shape}}}\n"


def manifest(shapes: int, only: str) -> str:
    """The kinds in the mix take turns, so every size has the same share of each."""
    kinds = [entries(*kind) for kind in MIX if kind[0].startswith(only)]
    lines = list(itertools.islice(itertools.chain.from_iterable(zip(*kinds, strict=False)), shapes))
    if len(lines) < shapes:
        sys.exit(f"the ops that start with '{only}' have only {len(lines)} shapes here, not {shapes}")
    return "kernels:\n" + "".join(lines)


# ---- Measuring ----


@dataclass
class Cost:
    variants: int
    clock: float
    own_clock: float  # while Ninja is not running
    own_cpu: float  # of kilnc's process, libclang included
    compilers_cpu: float
    own_megabytes: float


def peak_megabytes(process: int) -> float:
    found = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process}/status").read_text())
    return int(found[1]) / 1000 if found else 0


def ninja_seconds(work: Path) -> float:
    """A line of Ninja's log starts with the milliseconds at which a step began and ended."""
    return max((int(line.split()[1]) for line in (work / ".ninja_log").read_text().splitlines()[1:]), default=0) / 1000


def measure(command: list[str], folder: Path) -> Cost:
    start, megabytes = time.monotonic(), 0.0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as kilnc:
        # Until it is reaped, a process that has ended still tells its own times from its children's.
        while not os.waitid(os.P_PID, kilnc.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
            megabytes = max(megabytes, peak_megabytes(kilnc.pid))
            time.sleep(0.02)
        clock = time.monotonic() - start
        ticks = Path(f"/proc/{kilnc.pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        summary = re.search(r"(\d+) variants?", kilnc.communicate()[0])
    if kilnc.returncode or not summary:
        sys.exit(f"the build in {folder} failed")
    seconds = [int(count) / os.sysconf("SC_CLK_TCK") for count in ticks]
    own_clock = clock - ninja_seconds(folder / "dist/large.build")
    return Cost(int(summary[1]), clock, own_clock, sum(seconds[:2]), sum(seconds[2:]), megabytes)


def table(costs: list[Cost]) -> str:
    columns: dict[str, Callable[[Cost], str]] = {
        "variants": lambda cost: f"{cost.variants}",
        "clock, s": lambda cost: f"{cost.clock:.1f}",
        "kilnc's part": lambda cost: f"{cost.own_clock:.1f} ({cost.own_clock / cost.clock:.1%})",
        "CPU, s": lambda cost: f"{cost.own_cpu + cost.compilers_cpu:.1f}",
        "kilnc's share": lambda cost: f"{cost.own_cpu:.1f} ({cost.own_cpu / (cost.own_cpu + cost.compilers_cpu):.1%})",
        "CPU ms a variant": lambda cost: f"{1000 * (cost.own_cpu + cost.compilers_cpu) / cost.variants:.0f}",
        "kilnc's peak, MB": lambda cost: f"{cost.own_megabytes:.0f}",
    }
    rows = [list(columns), ["---"] * len(columns), *([cell(cost) for cell in columns.values()] for cost in costs)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kilnc", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--variants", type=int, nargs="+", default=[200, 2000], help="besides the general ones")
    parser.add_argument("--only", default="", metavar="PREFIX", help="only the ops whose names start so")
    parser.add_argument("--sm", default="80")
    parser.add_argument("-j", metavar="N", help="for kilnc")
    options = parser.parse_args()

    for setting in ["KILN_CACHE", "KILN_LAUNCHER"]:  # either would spare the compilers their work
        os.environ.pop(setting, None)
    jobs = ["-j", options.j] if options.j else []
    command = [str(options.kilnc.resolve()), "large.yaml", "--sm", options.sm, *jobs]
    options.folder.mkdir(parents=True, exist_ok=True)
    costs = []
    for shapes in options.variants:
        folder = Path(tempfile.mkdtemp(prefix=f"{shapes}-", dir=options.folder))
        (folder / "large.yaml").write_text(manifest(shapes, options.only))
        costs.append(measure(command, folder))
    print(f"sm_{options.sm}, {len(os.sched_getaffinity(0))} cores\n\n{table(costs)}")


if __name__ == "__main__":
    main()
