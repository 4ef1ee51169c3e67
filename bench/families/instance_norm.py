"""Instance norm. The forward call has scale, bias and the saved statistics; the backward call has the saved statistics
and all three gradients."""

from collections.abc import Callable
from typing import Any

import torch
from compiling import Compiled
from contenders import Contender, Family, Tensors
from layers import Key
from rows import COMPILER
from stored import Stored

from families import norm

MOST_SEPARATE_SAMPLES = 4


def is_forward(key: Key) -> bool:
    return key.op == "instance_norm_fwd"


def axes_of(key: Key) -> norm.Axes:
    return (norm.plane_axis(key),)


def inputs(key: Key) -> Tensors:
    return norm.forward_inputs(key) if is_forward(key) else norm.backward_inputs(key, axes_of(key))


def formula(key: Key, given: Tensors) -> Tensors:
    return (norm.forward if is_forward(key) else norm.backward)(axes_of(key), given)


def as_outputs(key: Key, data: torch.Tensor, second: torch.Tensor, third: torch.Tensor) -> Tensors:
    planes = data.reshape(key.sizes("n", "c", "spatial"))
    names = ("y", *norm.SAVED) if is_forward(key) else norm.GRADIENTS
    return dict(zip(names, (planes.mT if key.layout == "nhwc" else planes, second, third), strict=True))


def fold(piece: Tensors) -> Tensors:
    """Several samples as the channels of one, which is a view in nchw and a copy in nhwc."""
    return {name: t.flatten(0, 1)[None] if t.dim() == 4 and len(t) > 1 else t for name, t in piece.items()}


def batch_norm(key: Key, function: Callable[[Tensors], Any], extend: Callable[[Tensors], Tensors] = dict) -> Contender:
    """As in PyTorch, the batch norm of one folded sample. A few nhwc samples go one by one, which needs no copy."""
    n, c = key.sizes("n", "c")
    count = n if key.layout == "nhwc" and n <= MOST_SEPARATE_SAMPLES else 1

    def prepare(given: Tensors) -> list[Tensors]:
        whole = {
            name: norm.as_images(key.layout, t) if t.dim() == 3 else t.expand(n, c).flatten()
            for name, t in given.items()
        }
        return [extend({name: t.chunk(count)[index] for name, t in whole.items()}) for index in range(count)]

    def call(pieces: list[Tensors]) -> Any:
        data, second, third = zip(*(function(fold(piece))[:3] for piece in pieces), strict=True)
        if not is_forward(key) and n > 1:
            dscale, dbias = torch.cat(second + third).view(2, n, c).sum(1)
            return data, [dscale], [dbias]
        return data, second, third

    return Contender(call, prepare, lambda parts: as_outputs(key, *map(torch.cat, parts)))


def with_reserve(t: Tensors) -> Tensors:
    return t | norm.cudnn_reserve(fold(t))


def group_norm(key: Key) -> Contender:
    """With a group for each channel. It takes only nchw data, and one type for everything."""
    n, c, spatial = key.sizes("n", "c", "spatial")

    def prepare(given: Tensors) -> Tensors:
        return {
            name: norm.as_images(key.layout, t) if t.dim() == 3 else t.to(given["x"].dtype) for name, t in given.items()
        }

    def call(t: Tensors) -> Any:
        x = t["x"].contiguous()
        if is_forward(key):
            return norm.aten.native_group_norm(x, t["scale"], t["bias"], n, c, spatial, c, norm.EPS)
        saved = t["save_mean"], t["save_inv_std"]
        return norm.aten.native_group_norm_backward(
            t["dy"].contiguous(), x, *saved, t["scale"], n, c, spatial, c, norm.ALL_GRADIENTS
        )

    return Contender(call, prepare, lambda parts: as_outputs(key, *parts))


def peers(key: Key) -> dict[str, Contender | Stored]:
    function, axes = norm.forward if is_forward(key) else norm.backward, axes_of(key)
    found: dict[str, Contender | Stored] = {
        "pytorch": batch_norm(key, norm.native_forward if is_forward(key) else norm.native_backward),
        "group_norm": group_norm(key),
        COMPILER: Contender(Compiled(lambda given: function(axes, given))),
    }
    if key.precision != "bf16":  # which PyTorch cannot pass to cuDNN's batch norm
        found["cudnn"] = (
            batch_norm(key, norm.cudnn_forward)
            if is_forward(key)
            else batch_norm(key, norm.cudnn_backward, with_reserve)
        )
    return found


FAMILY = Family(inputs, formula, norm.tolerance, peers)
