"""What the norms share. Data is [n, c, spatial] or [n, spatial, c], and statistics are taken over some of its axes."""

import math
from typing import Any

import torch
from contenders import DEVICE, DTYPES, Tensors
from layers import Key

EPS, MOMENTUM = 1e-5, 0.1  # the ops' defaults
ALL_GRADIENTS = [True, True, True]
SAVED = ("save_mean", "save_inv_std")
RUNNING = ("running_mean", "running_var")
GRADIENTS = ("dx", "dscale", "dbias")
aten = torch.ops.aten

Axes = tuple[int, ...]  # the last is the plane's


def plane_axis(key: Key) -> int:
    """Counted from the end, so that it is also where a [c] or an [n, c] tensor lacks an axis."""
    return -2 if key.layout == "nhwc" else -1


def tolerance(key: Key) -> float:
    return {"f32": 1e-5, "f16": 1e-3, "bf16": 5e-3}[key.precision]


def forward_inputs(key: Key) -> Tensors:
    n, c, spatial = key.sizes("n", "c", "spatial")
    shape = (n, spatial, c) if key.layout == "nhwc" else (n, c, spatial)
    means = torch.rand(n, c, device=DEVICE).unsqueeze(plane_axis(key)) + 0.5
    x = torch.randn(shape, dtype=DTYPES[key.precision], device=DEVICE).add_(means)
    return {"x": x, "scale": torch.rand(c, device=DEVICE) + 0.5, "bias": torch.randn(c, device=DEVICE)}


def backward_inputs(key: Key, axes: Axes) -> Tensors:
    x, scale, _ = forward_inputs(key).values()
    dy = torch.randn_like(x).add_(x, alpha=0.5)  # follows x, so that the sums in dscale and dbias do not cancel
    variance, mean = torch.var_mean(x.float(), axes, correction=0)
    return {"dy": dy, "x": x, "scale": scale, "save_mean": mean, "save_inv_std": torch.rsqrt(variance + EPS)}


def count(axes: Axes, data: torch.Tensor) -> int:
    return int(math.prod([data.shape[axis] for axis in axes]))


def normalise(axes: Axes, given: Tensors, mean: torch.Tensor, inv_std: torch.Tensor) -> torch.Tensor:
    scale, bias, mean, inv_std = (t.unsqueeze(axes[-1]) for t in (given["scale"], given["bias"], mean, inv_std))
    return ((given["x"] - mean) * inv_std * scale + bias).to(given["x"].dtype)


def forward(axes: Axes, given: Tensors) -> Tensors:
    variance, mean = torch.var_mean(given["x"].to(given["scale"].dtype), axes, correction=0)
    inv_std = torch.rsqrt(variance + EPS)
    outputs = {"y": normalise(axes, given, mean, inv_std), "save_mean": mean, "save_inv_std": inv_std}
    if "running_mean" in given:
        size = count(axes, given["x"])
        for name, new in zip(RUNNING, (mean, variance * size / max(size - 1, 1)), strict=True):
            outputs[name] = (1 - MOMENTUM) * given[name] + MOMENTUM * new
    return outputs


def backward(axes: Axes, given: Tensors) -> Tensors:
    scale, mean, inv_std = (given[name].unsqueeze(axes[-1]) for name in ("scale", *SAVED))
    dy, xhat = given["dy"].to(scale.dtype), (given["x"] - mean) * inv_std
    dbias, dscale = dy.sum(axes, keepdim=True), (dy * xhat).sum(axes, keepdim=True)
    dx = scale * inv_std * (dy - (dbias + xhat * dscale) / count(axes, dy))
    return {"dx": dx.to(given["dy"].dtype), "dscale": dscale.sum(0), "dbias": dbias.sum(0)}


def as_images(layout: str, data: torch.Tensor) -> torch.Tensor:
    """A view as [n, c, h, w], which for nhwc is channels_last."""
    spatial = data.shape[1 if layout == "nhwc" else 2]
    h = max(side for side in range(1, math.isqrt(spatial) + 1) if spatial % side == 0)
    plane = (h, spatial // h)
    return data.unflatten(1, plane).movedim(-1, 1) if layout == "nhwc" else data.unflatten(2, plane)


def forward_arguments(t: Tensors, is_training: bool) -> tuple[Any, ...]:
    return t["x"], t["scale"], t["bias"], *map(t.get, RUNNING), is_training, MOMENTUM, EPS


def native_forward(t: Tensors, is_training: bool = True) -> Any:
    return aten.native_batch_norm(*forward_arguments(t, is_training))


def native_backward(t: Tensors) -> Any:
    saved = t["save_mean"], t["save_inv_std"]
    return aten.native_batch_norm_backward(t["dy"], t["x"], t["scale"], None, None, *saved, True, EPS, ALL_GRADIENTS)


def cudnn_forward(t: Tensors, is_training: bool = True) -> Any:
    """In training, PyTorch asks for the persistent kernels if the data is channels_last."""
    return aten.cudnn_batch_norm(*forward_arguments(t, is_training))


def cudnn_reserve(t: Tensors) -> Tensors:
    """The buffer that cuDNN's backward call takes from its forward call."""
    return {"reserve": cudnn_forward(t | {"bias": t["scale"]})[3]}


def cudnn_backward(t: Tensors) -> Any:
    saved = t["save_mean"], t["save_inv_std"]
    return aten.cudnn_batch_norm_backward(t["x"], t["dy"], t["scale"], None, None, *saved, EPS, t["reserve"])
