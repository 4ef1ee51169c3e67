"""The three passes of a convolution, with no bias, activation or extra padding. The peer is PyTorch's, mostly cuDNN."""

import functools
import math
from dataclasses import dataclass

import torch
from contenders import DEVICE, DTYPES, Contender, Family, Tensors
from layers import Key
from stored import Stored
from torch.nn.functional import conv2d, fold, unfold

from families.gemm import tolerance

INPUTS = {"conv2d_fwd": ("x", "weight"), "conv2d_dgrad": ("dy", "weight"), "conv2d_wgrad": ("dy", "x")}
OUTPUTS = {"conv2d_fwd": "y", "conv2d_dgrad": "dx", "conv2d_wgrad": "dweight"}


@dataclass(frozen=True)
class Geometry:
    """In PyTorch's terms: each list has the height's value and the width's."""

    image: list[int]
    window: list[int]
    stride: list[int]
    padding: list[int]
    dilation: list[int]
    groups: int

    @staticmethod
    def of(key: Key) -> "Geometry":
        stride, padding, dilation = (key.sizes(f"{name}_h", f"{name}_w") for name in ("stride", "pad", "dilation"))
        return Geometry(key.sizes("h", "w"), key.sizes("r", "s"), stride, padding, dilation, *key.sizes("groups"))

    def room(self, axis: int) -> int:
        """How far the filter can move over the padded image."""
        return self.image[axis] + 2 * self.padding[axis] - self.dilation[axis] * (self.window[axis] - 1) - 1

    def output(self, axis: int) -> int:
        return self.room(axis) // self.stride[axis] + 1

    def pixels_read(self, axis: int) -> int:
        starts = range(-self.padding[axis], self.room(axis) - self.padding[axis] + 1, self.stride[axis])
        places = {start + tap * self.dilation[axis] for start in starts for tap in range(self.window[axis])}
        return len(places.intersection(range(self.image[axis])))


def shape_of(key: Key, name: str) -> list[int]:
    """Of an input, as Kiln takes it."""
    n, c, k = key.sizes("n", "c", "k")
    layer = Geometry.of(key)
    count, channels, *plane = {
        "x": [n, c, *layer.image],
        "weight": [k, c // layer.groups, *layer.window],
        "dy": [n, k, layer.output(0), layer.output(1)],
    }[name]
    return [count, *plane, channels] if key.layout == "nhwc" else [count, channels, *plane]


def random_tensor(key: Key, name: str) -> torch.Tensor:
    return torch.randn(shape_of(key, name), dtype=DTYPES[key.fields["dtype"]], device=DEVICE)


def inputs(key: Key) -> Tensors:
    return {name: random_tensor(key, name) for name in INPUTS[key.op]}


def to_pytorch(key: Key, given: Tensors) -> Tensors:
    """Views with the channels second, which for nhwc are channels_last."""
    return {name: tensor.permute(0, 3, 1, 2) if key.layout == "nhwc" else tensor for name, tensor in given.items()}


def from_pytorch(key: Key, output: torch.Tensor) -> Tensors:
    return {OUTPUTS[key.op]: output.permute(0, 2, 3, 1) if key.layout == "nhwc" else output}


def formula(key: Key, given: Tensors) -> Tensors:
    """A product for each sample and group, on the unfolded image. This keeps cuDNN from tuning f64 kernels."""
    n, c, k = key.sizes("n", "c", "k")
    layer = Geometry.of(key)
    windows = (layer.window, layer.dilation, layer.padding, layer.stride)
    views = to_pytorch(key, given)
    pixels = layer.output(0) * layer.output(1)

    def by_group(images: torch.Tensor) -> torch.Tensor:
        return images.reshape(n, layer.groups, -1, pixels)

    if key.op == "conv2d_wgrad":
        products = by_group(views["dy"]) @ by_group(unfold(views["x"], *windows)).mT
        return from_pytorch(key, products.sum(0).reshape(k, c // layer.groups, *layer.window))
    filters = views["weight"].reshape(layer.groups, k // layer.groups, -1)
    if key.op == "conv2d_dgrad":
        products = filters.mT @ by_group(views["dy"])
        return from_pytorch(key, fold(products.reshape(n, -1, pixels), layer.image, *windows))
    products = filters @ by_group(unfold(views["x"], *windows))
    return from_pytorch(key, products.reshape(n, k, layer.output(0), layer.output(1)))


def unread_bytes(key: Key) -> int:
    """Those of the pixels of x that the stride skips."""
    layer = Geometry.of(key)
    skipped = math.prod(layer.image) - layer.pixels_read(0) * layer.pixels_read(1)
    pixel_bytes = math.prod(key.sizes("n", "c")) * int(DTYPES[key.fields["dtype"]].itemsize)
    return skipped * pixel_bytes if "x" in INPUTS[key.op] else 0


def prepare(key: Key, given: Tensors) -> Tensors:
    """A backward pass also takes the tensor whose gradient it gives, for its shape and layout."""
    return to_pytorch(key, {name: random_tensor(key, name) for name in ("x", "weight") if name not in given} | given)


def usual_call(op: str, layer: Geometry, given: Tensors) -> torch.Tensor:
    """What a module and autograd call."""
    steps = (layer.stride, layer.padding, layer.dilation)
    if op == "conv2d_fwd":
        return conv2d(given["x"], given["weight"], None, *steps, layer.groups)
    wanted = [op == "conv2d_dgrad", op == "conv2d_wgrad", False]
    gradients = torch.ops.aten.convolution_backward(
        given["dy"], given["x"], given["weight"], None, *steps, False, [0, 0], layer.groups, wanted
    )
    return gradients[wanted.index(True)]


def cudnn_call(op: str, layer: Geometry, given: Tensors) -> torch.Tensor:
    """Past PyTorch's choice of a back end. It has no such entry for the weights' gradient."""
    steps = (layer.stride, layer.dilation, layer.groups)
    modes = {"benchmark": True, "deterministic": False, "allow_tf32": torch.backends.cudnn.allow_tf32}
    if op == "conv2d_fwd":
        return torch.cudnn_convolution(given["x"], given["weight"], layer.padding, *steps, **modes)
    left_over = [layer.room(axis) % layer.stride[axis] for axis in (0, 1)]
    return torch.cudnn_convolution_transpose(given["dy"], given["weight"], layer.padding, left_over, *steps, **modes)


def peers(key: Key) -> dict[str, Contender | Stored]:
    layer = Geometry.of(key)
    is_depthwise = 1 < layer.groups == int(key.fields["c"])
    calls = {"cudnn": usual_call}
    if is_depthwise and key.layout == "nchw":  # PyTorch gives these to its own kernels
        calls = {"pytorch": usual_call} | ({} if key.op == "conv2d_wgrad" else {"cudnn": cudnn_call})
    ends = (functools.partial(prepare, key), functools.partial(from_pytorch, key))
    return {name: Contender(functools.partial(call, key.op, layer), *ends) for name, call in calls.items()}


FAMILY = Family(inputs, formula, tolerance, peers, is_beside_copy=False, unread_bytes=unread_bytes)
