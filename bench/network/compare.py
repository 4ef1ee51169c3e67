"""examples/resnet beside PyTorch with cuDNN: latency under a CUDA graph, and the time to the first result.

Each figure comes from a process of its own. The contenders take turns, and their logits must agree.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

SIZE = 224
TRIALS = 50
AGREEMENT = 0.05  # relative L2 error between two networks that each round to bf16 at every layer
PYTORCH = [sys.executable, str(Path(__file__).with_name("with_pytorch.py"))]
PEERS = {
    "plain": [*PYTORCH, "plain"],
    "fused": [*PYTORCH, "fused"],
    "untuned": [*PYTORCH, "--untuned", "plain"],
    "compiled": [*PYTORCH, "compiled"],
}


def write_picture(path: Path) -> None:
    """Squares of random colours."""
    squares = np.random.default_rng(1).integers(0, 256, (SIZE // 16, SIZE // 16, 3), np.uint8)
    path.write_bytes(f"P6 {SIZE} {SIZE} 255\n".encode() + squares.repeat(16, 0).repeat(16, 1).tobytes())


def figures_of(command: list[str]) -> dict[str, float]:
    """From a last line such as "first result 3.1 ms, latency 0.25 ms"."""
    line = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()[-1]
    return {name: float(value) for name, value in re.findall(r"([a-z][a-z ]*) ([\d.]+) \w+", line)}


def measure(contenders: dict[str, list[str]], weights: str, batch: int, rounds: int) -> None:
    figures = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder, "picture.ppm")
        write_picture(picture)
        for name, command in [*contenders.items()] * rounds:
            options = ["--batch", str(batch), "--time", str(TRIALS), "--logits", f"{folder}/{name}"]
            for figure, value in figures_of([*command, weights, str(picture), *options]).items():
                figures[name, figure].append(value)
        logits = {name: np.fromfile(Path(folder, name), np.float32) for name in contenders}

    for name in contenders:
        error = np.linalg.norm(logits[name] - logits["kiln"]) / np.linalg.norm(logits["kiln"])
        if not error <= AGREEMENT:
            sys.exit(f"at batch {batch}, the logits of {name} differ from Kiln's by {error:.2g}")
        latency, first = (statistics.median(figures[name, figure]) for figure in ("latency", "first result"))
        ratio = latency / statistics.median(figures["kiln", "latency"])
        libraries = max(figures[name, "libraries"], default=0) / 1e6
        print(
            f"| {batch} | {name} | {latency:.3f} | {ratio:.2f} | {first:.1f} | {libraries:.0f} | {error:.4f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="example-resnet")
    parser.add_argument("pack")
    parser.add_argument("weights")
    parser.add_argument("--batches", type=int, nargs="+", default=[1, 32])
    parser.add_argument("--peers", choices=PEERS, nargs="*", default=["plain", "fused", "untuned"])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    contenders = {"kiln": [options.program, options.pack]} | {name: PEERS[name] for name in options.peers}
    print("| batch | contender | latency, ms | over Kiln's | first result, ms | libraries, MB | logits' difference |")
    print("|---" * 7 + "|")
    for batch in options.batches:
        measure(contenders, options.weights, batch, options.rounds)


if __name__ == "__main__":
    main()
