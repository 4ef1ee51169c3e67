"""The rates that this GPU reaches in this run, which give the least time that a call could take."""

import functools
import math

import torch
from contenders import DEVICE, DTYPES, configure_pytorch
from rotation import Rotation
from rows import COPY
from timing import Recording, time_calls

MOVED_BYTES = (2**29, 2**31)
GEMM_SIDE = 8192
ROTATION = Rotation(sets=2, calls=4)


def record_copies(moved_bytes: int, rotation: Rotation) -> dict[str, Recording]:
    """Plain copies whose reads and writes add up to those bytes. Which is faster depends on the size."""
    tensors = {name: torch.randn(math.ceil(moved_bytes / 32), 4, device=DEVICE) for name in ("from", "to")}
    return {
        f"{COPY}/memcpy": Recording(lambda pair: pair["to"].copy_(pair["from"]), tensors, rotation),
        f"{COPY}/kernel": Recording(lambda pair: torch.neg(pair["from"], out=pair["to"]), tensors, rotation),
    }


@functools.cache
def bytes_per_us() -> float:
    return max(size / min(time_calls(record_copies(size, ROTATION)).values()) for size in MOVED_BYTES)


@functools.cache
def flops_per_us(precision: str) -> float:
    configure_pytorch(precision)
    dtype = DTYPES["f32" if precision == "tf32" else precision]
    tensors = {name: torch.randn(GEMM_SIDE, GEMM_SIDE, dtype=dtype, device=DEVICE) for name in "ab"}
    products = {
        "kn": Recording(lambda pair: pair["a"] @ pair["b"], tensors, ROTATION),
        "nk": Recording(lambda pair: pair["a"] @ pair["b"].T, tensors, ROTATION),
    }
    return 2 * GEMM_SIDE**3 / min(time_calls(products, is_rested=True).values())
