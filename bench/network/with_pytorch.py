"""examples/resnet in PyTorch with cuDNN, under a CUDA graph: the same weights, types, layouts and timing."""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

ALIGNMENT = 256
RUNS_PER_TRIAL = 10
SIZE = 224


@dataclass(frozen=True)
class Layer:
    weight: torch.Tensor
    bias: torch.Tensor
    stride: int

    def plain(self, x: torch.Tensor) -> torch.Tensor:
        return functional.conv2d(x, self.weight, self.bias, self.stride, self.weight.shape[-1] // 2)

    def activated(self, x: torch.Tensor, residual: torch.Tensor | None, is_fused: bool) -> torch.Tensor:
        if not is_fused:
            return self.plain(x).relu_() if residual is None else self.plain(x).add_(residual).relu_()
        geometry = [self.stride] * 2, [self.weight.shape[-1] // 2] * 2, [1, 1], 1
        if residual is None:
            return torch.cudnn_convolution_relu(x, self.weight, self.bias, *geometry)
        return torch.cudnn_convolution_add_relu(x, self.weight, residual, 1, self.bias, *geometry)


class Network:
    def __init__(self, path: Path) -> None:
        content = np.fromfile(path, np.uint8)
        is_bottleneck, *blocks, classes, label_bytes = content[8:36].view("<u4").tolist()
        self.unread = torch.from_numpy(content).cuda()
        self.take(ALIGNMENT + label_bytes, torch.uint8)

        self.stem = self.layer(3, 64, 7, 2)
        self.blocks: list[tuple[Layer | None, list[Layer]]] = []
        channels = 64
        for stage, count in enumerate(blocks):
            for block in range(count):
                width, stride = 64 << stage, 2 if stage > 0 and block == 0 else 1
                outs = 4 * width if is_bottleneck else width
                shortcut = self.layer(channels, outs, 1, stride) if stride > 1 or channels != outs else None
                bottleneck = (channels, width, 1, 1), (width, width, 3, stride), (width, outs, 1, 1)
                basic = (channels, width, 3, stride), (width, outs, 3, 1)
                self.blocks.append(
                    (shortcut, [self.layer(*shape) for shape in (bottleneck if is_bottleneck else basic)])
                )
                channels = outs
        self.head = self.layer(channels, classes, 1, 1)

    def take(self, count: int, dtype: torch.dtype) -> torch.Tensor:
        size = count * dtype.itemsize
        tensor, self.unread = self.unread[:size].view(dtype), self.unread[size + -size % ALIGNMENT :]
        return tensor

    def layer(self, ins: int, outs: int, taps: int, stride: int) -> Layer:
        weight = self.take(outs * taps * taps * ins, torch.bfloat16).view(outs, taps, taps, ins).permute(0, 3, 1, 2)
        return Layer(weight, self.take(outs, torch.float32).bfloat16(), stride)

    def run(self, pictures: torch.Tensor, is_fused: bool) -> torch.Tensor:
        x = pictures.to(torch.bfloat16, memory_format=torch.channels_last)
        x = functional.max_pool2d(self.stem.activated(x, None, is_fused), 3, 2, 1)
        for shortcut, layers in self.blocks:
            residual = shortcut.plain(x) if shortcut else x
            for layer in layers:
                x = layer.activated(x, residual if layer is layers[-1] else None, is_fused)
        return functional.linear(x.mean((2, 3)), self.head.weight.flatten(1), self.head.bias).float()


def read_picture(path: Path) -> torch.Tensor:
    """Of the network's size already."""
    pixels = np.fromfile(path, np.uint8)[-3 * SIZE * SIZE :].reshape(SIZE, SIZE, 3) / 255
    return torch.from_numpy((pixels - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)).float().permute(2, 0, 1)


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    torch.cuda.synchronize()
    return 1e3 * (time.perf_counter() - start)


def library_bytes() -> int:
    """Of the files of cuDNN and cuBLAS that this process has loaded."""
    paths = {line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
    return sum(os.path.getsize(path) for path in paths if Path(path).name.startswith(("libcudnn", "libcublas")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("way", choices=["plain", "fused", "compiled"])
    parser.add_argument("weights", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--batch", type=int, default=1)
    parser.add_argument("--logits", type=Path, required=True)
    parser.add_argument("--time", type=int, required=True)
    parser.add_argument("--untuned", action="store_true", help="without cudnn.benchmark")
    options = parser.parse_args()

    torch.backends.cudnn.benchmark = not options.untuned
    torch.set_grad_enabled(False)
    network = Network(options.weights)
    run = torch.compile(network.run) if options.way == "compiled" else network.run
    on_host = read_picture(options.picture).repeat(options.batch, 1, 1, 1)
    first_result = milliseconds(lambda: run(on_host.cuda(), options.way == "fused").cpu())

    pictures, graph = on_host.cuda(), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        logits = run(pictures, options.way == "fused")

    def trial() -> None:
        for _ in range(RUNS_PER_TRIAL):
            graph.replay()

    latency = statistics.median(milliseconds(trial) / RUNS_PER_TRIAL for _ in range(options.time))
    logits.cpu().numpy().tofile(options.logits)
    print(f"first result {first_result:.2f} ms, latency {latency:.4f} ms, libraries {library_bytes()} bytes")


if __name__ == "__main__":
    main()
