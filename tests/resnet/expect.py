"""expect.py MODEL FOLDER SIZE [--timm] [--photo FILE]...: writes pictures, and the model's logits for them.

The model is taken as it was published, with its norms apart: by NumPy in f64, or with --timm by PyTorch in f32.
"""

import argparse
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageOps
from safetensors.numpy import load_file


def windows(x, taps, stride, padding):
    padded = np.pad(x, [(0, 0), (0, 0), (taps // 2,) * 2, (taps // 2,) * 2], constant_values=padding)
    return sliding_window_view(padded, (taps, taps), (2, 3))[:, :, ::stride, ::stride]


def by_numpy(name, x):
    model = load_file(hf_hub_download(name, "model.safetensors"))

    def layer(x, convolution, norm, stride=1):
        weight = model[f"{convolution}.weight"]
        y = np.tensordot(windows(x, weight.shape[-1], stride, 0), weight, [(1, 4, 5), (1, 2, 3)])
        y = (y - model[f"{norm}.running_mean"]) / np.sqrt(model[f"{norm}.running_var"] + 1e-5)
        return (y * model[f"{norm}.weight"] + model[f"{norm}.bias"]).transpose(0, 3, 1, 2)

    x = windows(np.maximum(layer(x, "conv1", "bn1", 2), 0), 3, 2, -np.inf).max((4, 5))
    for block in sorted({".".join(tensor.split(".")[:2]) for tensor in model if tensor.startswith("layer")}):
        stride = 2 if block.endswith(".0") and block != "layer1.0" else 1
        strides = (1, stride, 1) if f"{block}.conv3.weight" in model else (stride, 1)
        y = x
        for i, step in enumerate(strides, 1):
            y = layer(np.maximum(y, 0), f"{block}.conv{i}", f"{block}.bn{i}", step)
        if f"{block}.downsample.0.weight" in model:
            x = layer(x, f"{block}.downsample.0", f"{block}.downsample.1", stride)
        x = np.maximum(x + y, 0)
    return x.mean((2, 3)) @ model["fc.weight"].T + model["fc.bias"]


def by_timm(name, x):
    import timm
    import torch

    with torch.no_grad():
        return timm.create_model(f"hf_hub:{name}", pretrained=True).eval()(torch.from_numpy(x).float()).numpy()


def blotches(seed):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (6 * seed, 6 * seed, 3), np.uint8))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("folder", type=Path)
parser.add_argument("size", type=int)
parser.add_argument("--timm", action="store_true")
parser.add_argument("--photo", action="append", type=Image.open)
options = parser.parse_args()

pictures = [
    ImageOps.fit(picture.convert("RGB"), (options.size,) * 2) for picture in options.photo or map(blotches, (1, 2))
]
options.folder.mkdir(exist_ok=True)
for index, picture in enumerate(pictures):
    picture.save(options.folder / f"{index}.ppm")
inputs = (np.stack(pictures) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
np.save(
    options.folder / "logits.npy", (by_timm if options.timm else by_numpy)(options.model, inputs.transpose(0, 3, 1, 2))
)
