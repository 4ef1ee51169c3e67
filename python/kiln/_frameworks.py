"""How to get at the tensors of each library. A library is never imported here: its tensor shows that it has been."""

import functools
import sys
from collections.abc import Callable
from typing import Any, NamedTuple


def _export(tensor: Any) -> object:
    """With no stream named, a library orders its work before the legacy default stream's."""
    try:
        return tensor.__dlpack__(max_version=(1, 0))
    except TypeError:
        return tensor.__dlpack__()


class Framework(NamedTuple):
    """The extension reads these by position."""

    exchange: object = None  # DLPack's table of C functions, which takes the place of the next two
    export: Callable[[Any], object] = _export  # a tensor's DLPack capsule
    stream: Callable[[int], int] = lambda device: 0  # the current one
    allocate: Callable[[int, int], object] | None = None  # bytes on a device, for the current stream
    knows_graphs: bool = False  # what it allocates in a capture stays that graph's


@functools.cache
def _torch() -> Framework:
    torch = sys.modules["torch"]
    raw_stream = getattr(torch._C, "_cuda_getCurrentRawStream", None)
    return Framework(
        exchange=getattr(torch.Tensor, "__dlpack_c_exchange_api__", None),
        export=torch.utils.dlpack.to_dlpack,  # __dlpack__ is slow, and refuses tensors that require gradients
        stream=raw_stream or (lambda device: torch.cuda.current_stream(device).cuda_stream),
        allocate=lambda count, device: torch.empty(count, dtype=torch.uint8, device=torch.device("cuda", device)),
        knows_graphs=True,
    )


@functools.cache
def _cupy() -> Framework:
    cupy = sys.modules["cupy"]
    return Framework(
        exchange=getattr(cupy.ndarray, "__dlpack_c_exchange_api__", None),
        export=lambda array: array.__dlpack__(stream=-1),  # -1: no waiting
        stream=lambda device: cupy.cuda.get_current_stream(device).ptr,
        allocate=lambda count, device: cupy.empty(count, "uint8"),  # the extension has made the device current
    )


def _export_array(array: Any) -> object:
    """NumPy cannot export ml_dtypes's bfloat16."""
    is_bfloat16 = array.dtype.type.__name__ == "bfloat16"
    return _export(array.view("uint16") if is_bfloat16 else array)


def _is_subclass(kind: type, module: str, name: str) -> bool:
    return issubclass(kind, getattr(sys.modules.get(module), name, ()))


def hold_memory(value: Any) -> object:
    """An object that keeps the value's memory alive. A PyTorch tensor lets go of it when its `data` is assigned."""
    return value.detach() if _is_subclass(type(value), "torch", "Tensor") else value


def framework_of(kind: type) -> Framework:
    if _is_subclass(kind, "torch", "Tensor"):
        return _torch()
    if _is_subclass(kind, "cupy", "ndarray"):
        return _cupy()
    if _is_subclass(kind, "numpy", "ndarray"):
        return Framework(export=_export_array)
    if not hasattr(kind, "__dlpack__"):
        raise TypeError(f"its type, {kind.__name__}, has no __dlpack__")
    return Framework(exchange=getattr(kind, "__dlpack_c_exchange_api__", None))
