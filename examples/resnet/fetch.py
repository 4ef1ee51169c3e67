"""Writes a pretrained ResNet as the one file that example-resnet reads, with the batch norms folded in.

    pip install numpy huggingface_hub safetensors
    python3 examples/resnet/fetch.py timm/resnet50.a1_in1k resnet50.weights

The model is a name on Hugging Face, or a .safetensors file with the tensors' names of timm and torchvision.
weights.h has the format of the result.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

Array = NDArray[Any]
Tensors = dict[str, Array]

MAGIC = b"resnet1\n"
ALIGNMENT = 256
NORM_EPSILON = 1e-5
IMAGENET_CLASSES = 1000
MODEL_WITH_LABELS = "microsoft/resnet-50"  # timm's models do not name ImageNet's classes


def load_model(name: str) -> Tensors:
    tensors: Tensors = load_file(name if Path(name).is_file() else hf_hub_download(name, "model.safetensors"))
    return tensors


def load_labels(classes: int, path: Path | None) -> list[str]:
    if path:
        return path.read_text(encoding="utf-8-sig").splitlines()
    if classes != IMAGENET_CLASSES:
        return [f"class {index}" for index in range(classes)]
    names = json.loads(Path(hf_hub_download(MODEL_WITH_LABELS, "config.json")).read_bytes())["id2label"]
    return [names[str(index)] for index in range(classes)]


def blocks_of(model: Tensors, stage: int) -> int:
    return len({name.split(".")[1] for name in model if name.startswith(f"layer{stage}.")})


def convolutions(model: Tensors) -> Iterator[tuple[str, str]]:
    """The names of each convolution and its norm, in the order in which the program runs them."""
    yield "conv1", "bn1"
    for stage in range(1, 5):
        for block in range(blocks_of(model, stage)):
            parts = ("downsample.0", "downsample.1"), ("conv1", "bn1"), ("conv2", "bn2"), ("conv3", "bn3")
            for convolution, norm in parts:
                if f"layer{stage}.{block}.{convolution}.weight" in model:
                    yield f"layer{stage}.{block}.{convolution}", f"layer{stage}.{block}.{norm}"


def folded_layers(model: Tensors) -> Iterator[tuple[Array, Array]]:
    """A weight, with its input channels last, and a bias."""
    for convolution, norm in convolutions(model):
        scale = model[f"{norm}.weight"] / np.sqrt(model[f"{norm}.running_var"].astype(np.float64) + NORM_EPSILON)
        weight = model[f"{convolution}.weight"].transpose(0, 2, 3, 1) * scale[:, None, None, None]
        yield weight, model[f"{norm}.bias"] - model[f"{norm}.running_mean"] * scale
    yield model["fc.weight"], model["fc.bias"]


def to_bf16(values: Array) -> Array:
    """To nearest, ties to even."""
    bits = np.ascontiguousarray(values, np.float32).view(np.uint32)
    rounded: Array = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
    return rounded.astype("<u2")


def file_parts(model: Tensors, labels: list[str]) -> Iterator[bytes]:
    is_bottleneck = "layer1.0.conv3.weight" in model
    blocks = [blocks_of(model, stage) for stage in range(1, 5)]
    text = "".join(f"{label}\0" for label in labels).encode()
    yield MAGIC + np.array([is_bottleneck, *blocks, len(labels), len(text)], "<u4").tobytes()
    yield text
    for weight, bias in folded_layers(model):
        yield to_bf16(weight).tobytes()
        yield bias.astype("<f4").tobytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("output", type=Path)
    parser.add_argument("--labels", type=Path, help="a file with the name of a class on each line")
    options = parser.parse_args()

    model = load_model(options.model)
    if "fc.bias" not in model or np.shape(model.get("conv1.weight", [])) != (64, 3, 7, 7):
        sys.exit(f"{options.model} is no plain ResNet: it needs a conv1.weight of [64, 3, 7, 7] and an fc.bias")
    labels = load_labels(len(model["fc.bias"]), options.labels)
    if len(labels) != len(model["fc.bias"]):
        sys.exit(f"{options.labels} has {len(labels)} lines, and the model has {len(model['fc.bias'])} classes")
    size = options.output.write_bytes(
        b"".join(part + bytes(-len(part) % ALIGNMENT) for part in file_parts(model, labels))
    )
    print(f"{options.output}: {size} bytes")


if __name__ == "__main__":
    main()
