"""Instance norm. The forward call has scale, bias and the saved statistics; the backward call has the saved statistics
and all three gradients."""

import math
from collections.abc import Callable
from typing import Any

import torch
from compiling import Compiled
from contenders import DEVICE, DTYPES, Contender, Tensors
from layers import Key

EPS = 1e-5
ALL_GRADIENTS = [True, True, True]
MOST_SEPARATE_SAMPLES = 4
aten = torch.ops.aten


def is_forward(key: Key) -> bool:
    return key.op == "instance_norm_fwd"


def plane_axis(key: Key) -> int:
    return 1 if key.layout == "nhwc" else 2


def tolerance(key: Key) -> float:
    return {"f32": 1e-5, "bf16": 5e-3}[key.precision]


def inputs(key: Key) -> Tensors:
    n, c, spatial = key.sizes("n", "c", "spatial")
    axis, dtype = plane_axis(key), DTYPES[key.precision]
    shape = (n, spatial, c) if axis == 1 else (n, c, spatial)
    x = torch.randn(shape, dtype=dtype, device=DEVICE).add_(torch.rand(n, c, device=DEVICE).unsqueeze(axis) + 0.5)
    scale = torch.rand(c, device=DEVICE) + 0.5
    if is_forward(key):
        return {"x": x, "scale": scale, "bias": torch.randn(c, device=DEVICE)}
    dy = torch.randn_like(x).add_(x, alpha=0.5)  # follows x, so that the sums in dscale and dbias do not cancel
    variance, mean = torch.var_mean(x.float(), axis, correction=0)
    return {"dy": dy, "x": x, "scale": scale, "save_mean": mean, "save_inv_std": torch.rsqrt(variance + EPS)}


def forward(axis: int, given: Tensors) -> Tensors:
    scale, bias = (given[name][None].unsqueeze(axis) for name in ("scale", "bias"))
    x = given["x"].to(scale.dtype)
    variance, mean = torch.var_mean(x, axis, correction=0, keepdim=True)
    inv_std = torch.rsqrt(variance + EPS)
    y = (x - mean) * inv_std * scale + bias
    return {"y": y.to(given["x"].dtype), "save_mean": mean, "save_inv_std": inv_std}


def backward(axis: int, given: Tensors) -> Tensors:
    scale, mean, inv_std = (
        t.unsqueeze(axis) for t in (given["scale"][None], given["save_mean"], given["save_inv_std"])
    )
    dy, xhat = given["dy"].to(scale.dtype), (given["x"] - mean) * inv_std
    dbias, dscale = dy.sum(axis, keepdim=True), (dy * xhat).sum(axis, keepdim=True)
    dx = scale * inv_std * (dy - (dbias + xhat * dscale) / dy.shape[axis])
    return {"dx": dx.to(given["dy"].dtype), "dscale": dscale.sum(0), "dbias": dbias.sum(0)}


def formula(key: Key, given: Tensors) -> Tensors:
    return (forward if is_forward(key) else backward)(plane_axis(key), given)


def as_images(key: Key, data: torch.Tensor) -> torch.Tensor:
    """A view as [n, c, h, w], which for nhwc is channels_last."""
    n, c, spatial = key.sizes("n", "c", "spatial")
    h = max(side for side in range(1, math.isqrt(spatial) + 1) if spatial % side == 0)
    w = spatial // h
    return data.view(n, h, w, c).permute(0, 3, 1, 2) if key.layout == "nhwc" else data.view(n, c, h, w)


def as_outputs(key: Key, data: torch.Tensor, second: torch.Tensor, third: torch.Tensor) -> Tensors:
    planes = data.reshape(key.sizes("n", "c", "spatial"))
    names = ("y", "save_mean", "save_inv_std") if is_forward(key) else ("dx", "dscale", "dbias")
    return dict(zip(names, (planes.mT if key.layout == "nhwc" else planes, second, third), strict=True))


def fold(piece: Tensors) -> Tensors:
    """Several samples as the channels of one, which is a view in nchw and a copy in nhwc."""
    return {name: t.flatten(0, 1)[None] if t.dim() == 4 and len(t) > 1 else t for name, t in piece.items()}


def batch_norm(key: Key, norm: Callable[[Tensors], Any], extend: Callable[[Tensors], Tensors] = dict) -> Contender:
    """As in PyTorch, the batch norm of one folded sample. A few nhwc samples go one by one, which needs no copy."""
    n, c = key.sizes("n", "c")
    count = n if key.layout == "nhwc" and n <= MOST_SEPARATE_SAMPLES else 1

    def prepare(given: Tensors) -> list[Tensors]:
        whole = {name: as_images(key, t) if t.dim() == 3 else t.expand(n, c).flatten() for name, t in given.items()}
        return [extend({name: t.chunk(count)[index] for name, t in whole.items()}) for index in range(count)]

    def call(pieces: list[Tensors]) -> Any:
        data, second, third = zip(*(norm(fold(piece))[:3] for piece in pieces), strict=True)
        if not is_forward(key) and n > 1:
            dscale, dbias = torch.cat(second + third).view(2, n, c).sum(1)
            return data, [dscale], [dbias]
        return data, second, third

    return Contender(call, prepare, lambda parts: as_outputs(key, *map(torch.cat, parts)))


def native_forward(t: Tensors) -> Any:
    return aten.native_batch_norm(t["x"], t["scale"], t["bias"], None, None, True, 0.0, EPS)


def native_backward(t: Tensors) -> Any:
    saved = t["save_mean"], t["save_inv_std"]
    return aten.native_batch_norm_backward(t["dy"], t["x"], t["scale"], None, None, *saved, True, EPS, ALL_GRADIENTS)


def cudnn_forward(t: Tensors) -> Any:
    return aten.cudnn_batch_norm(t["x"], t["scale"], t["bias"], None, None, True, 0.0, EPS)


def with_reserve(t: Tensors) -> Tensors:
    """cuDNN's backward call takes a buffer from its forward call."""
    return t | {"reserve": cudnn_forward(fold(t) | {"bias": t["scale"]})[3]}


def cudnn_backward(t: Tensors) -> Any:
    saved = t["save_mean"], t["save_inv_std"]
    return aten.cudnn_batch_norm_backward(t["x"], t["dy"], t["scale"], None, None, *saved, EPS, t["reserve"])


def group_norm(key: Key) -> Contender:
    """With a group for each channel. It takes only nchw data, and one type for everything."""
    n, c, spatial = key.sizes("n", "c", "spatial")

    def prepare(given: Tensors) -> Tensors:
        return {name: as_images(key, t) if t.dim() == 3 else t.to(given["x"].dtype) for name, t in given.items()}

    def call(t: Tensors) -> Any:
        x = t["x"].contiguous()
        if is_forward(key):
            return aten.native_group_norm(x, t["scale"], t["bias"], n, c, spatial, c, EPS)
        saved = t["save_mean"], t["save_inv_std"]
        return aten.native_group_norm_backward(
            t["dy"].contiguous(), x, *saved, t["scale"], n, c, spatial, c, ALL_GRADIENTS
        )

    return Contender(call, prepare, lambda parts: as_outputs(key, *parts))


def peers(key: Key) -> dict[str, Contender | float]:
    function, axis = forward if is_forward(key) else backward, plane_axis(key)
    found: dict[str, Contender | float] = {
        "pytorch": batch_norm(key, native_forward if is_forward(key) else native_backward),
        "group_norm": group_norm(key),
        "torch_compile": Contender(Compiled(lambda given: function(axis, given))),
    }
    if key.precision != "bf16":  # which PyTorch cannot pass to cuDNN's batch norm
        found["cudnn"] = (
            batch_norm(key, cudnn_forward) if is_forward(key) else batch_norm(key, cudnn_backward, with_reserve)
        )
    return found
