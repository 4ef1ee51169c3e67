"""Batch norm. Training has scale, bias, and the saved and running statistics; inference has scale and bias; the
backward call has the saved statistics and all three gradients."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from compiling import Compiled
from contenders import DEVICE, Contender, Family, Tensors
from layers import Key
from rows import COMPILER, CUDNN_F16
from stored import Stored

from families import norm

TRAIN, INFER, BACKWARD = "batch_norm_train", "batch_norm_infer", "batch_norm_bwd"
OUTPUTS = {TRAIN: ("y", *norm.SAVED), INFER: ("y",), BACKWARD: norm.GRADIENTS}
MOST_CUDNN_SAMPLES = 65535  # PyTorch keeps larger batches from cuDNN's inference, and from its training at 880,802

View = Callable[[torch.Tensor], torch.Tensor]


def axes_of(key: Key) -> norm.Axes:
    return 0, norm.plane_axis(key)


def inputs(key: Key) -> Tensors:
    if key.op == BACKWARD:
        return norm.backward_inputs(key, axes_of(key))
    return norm.forward_inputs(key) | {name: torch.rand(key.sizes("c"), device=DEVICE) + 2 for name in norm.RUNNING}


def infer(axes: norm.Axes, given: Tensors) -> Tensors:
    return {"y": norm.normalise(axes, given, given["running_mean"], torch.rsqrt(given["running_var"] + norm.EPS))}


FORMULAS = {TRAIN: norm.forward, INFER: infer, BACKWARD: norm.backward}


def formula(key: Key, given: Tensors) -> Tensors:
    return FORMULAS[key.op](axes_of(key), given)


def library(
    key: Key,
    view: View,
    forward: Callable[[Tensors, bool], Any],
    backward: Callable[[Tensors], Any],
    backward_extras: Callable[[Tensors], Tensors] = lambda _: {},
) -> Contender:
    def prepare(given: Tensors) -> Tensors:
        t = {name: view(tensor) if tensor.dim() == 3 else tensor for name, tensor in given.items()}
        return t | backward_extras(t) if key.op == BACKWARD else t

    def call(t: Tensors) -> Any:
        return t, backward(t) if key.op == BACKWARD else forward(t, key.op == TRAIN)

    def finish(result: Any) -> Tensors:
        t, (data, *others) = result  # t has the running statistics, which were updated in place
        if key.layout == "nhwc" or key.sizes("spatial") == [1]:
            data = data.movedim(1, -1)
        return dict(t) | dict(zip(OUTPUTS[key.op], (data, *others), strict=False))

    return Contender(call, prepare, finish)


def cudnn_views(key: Key) -> dict[str, View]:
    """An [n, c] input is also one nhwc image of n pixels, and a matrix, for which PyTorch picks per-activation mode."""
    n, c, spatial = key.sizes("n", "c", "spatial")
    views: dict[str, View] = {}
    if n <= MOST_CUDNN_SAMPLES:
        views["images"] = partial(norm.as_images, key.layout)
    if spatial == 1:
        views["pixels"] = lambda data: norm.as_images("nhwc", data.view(1, n, c))
    if spatial == 1 and n <= MOST_CUDNN_SAMPLES:
        views["matrix"] = lambda data: data.view(n, c)
    return views


def in_f16(view: View) -> View:
    return lambda data: view(data.half())


def peers(key: Key) -> dict[str, Contender | Stored]:
    function, axes = FORMULAS[key.op], axes_of(key)
    found: dict[str, Contender | Stored] = {
        "pytorch": library(key, partial(norm.as_images, key.layout), norm.native_forward, norm.native_backward),
        COMPILER: Contender(Compiled(lambda given: function(axes, given))),
    }
    for way, view in cudnn_views(key).items():
        # PyTorch cannot pass bf16 to cuDNN's batch norm.
        name, view = (CUDNN_F16, in_f16(view)) if key.precision == "bf16" else ("cudnn", view)
        found[f"{name}/{way}"] = library(key, view, norm.cudnn_forward, norm.cudnn_backward, norm.cudnn_reserve)
    return found


FAMILY = Family(inputs, formula, norm.tolerance, peers)
