"""The least time that a call could take, from the rates that this GPU reaches in this run."""

import functools

import torch
from contenders import DEVICE, DTYPES, configure_pytorch
from timing import Recording, Rotation, time_calls

COPY_BYTES = (2**28, 2**30)
GEMM_SIDE = 8192
ROTATION = Rotation(sets=2, calls=4)


def copy_rate(size: int) -> float:
    """By cudaMemcpy or by a kernel: which is faster depends on the size."""
    tensors = {"from": torch.randn(size // 4, device=DEVICE), "to": torch.empty(size // 4, device=DEVICE)}
    copies = {
        "memcpy": Recording(lambda pair: pair["to"].copy_(pair["from"]), tensors, ROTATION),
        "kernel": Recording(lambda pair: torch.neg(pair["from"], out=pair["to"]), tensors, ROTATION),
    }
    return 2 * size / min(time_calls(copies).values())


@functools.cache
def bytes_per_us() -> float:
    return max(copy_rate(size) for size in COPY_BYTES)


@functools.cache
def flops_per_us(precision: str) -> float:
    configure_pytorch(precision)
    dtype = DTYPES["f32" if precision == "tf32" else precision]
    tensors = {name: torch.randn(GEMM_SIDE, GEMM_SIDE, dtype=dtype, device=DEVICE) for name in "ab"}
    products = {
        "kn": Recording(lambda pair: pair["a"] @ pair["b"], tensors, ROTATION),
        "nk": Recording(lambda pair: pair["a"] @ pair["b"].T, tensors, ROTATION),
    }
    return 2 * GEMM_SIDE**3 / min(time_calls(products).values())


def floor_us(fewest_bytes: int, flops: int, precision: str) -> float:
    return max(fewest_bytes / bytes_per_us(), flops / flops_per_us(precision))
