"""The three passes of a linear layer, with no bias. The peer is cuBLAS, on the same layouts and output type."""

import functools
import os

import torch
from contenders import DEVICE, DTYPES, Contender, Family, Tensors
from layers import Key
from stored import Stored

INPUTS = {"gemm_fwd": ("x", "weight"), "gemm_dx": ("dy", "weight"), "gemm_dw": ("x", "dy")}
OUTPUTS = {"gemm_fwd": "y", "gemm_dx": "dx", "gemm_dw": "dweight"}
BATCHED = {"gemm_fwd": "x", "gemm_dx": "dy"}
INTERFACES = ("cublas", "cublaslt")  # the first is PyTorch's default

os.environ.setdefault("CUBLASLT_WORKSPACE_SIZE", "32768")  # KiB: as much as PyTorch gives cuBLAS on Hopper


def inputs(key: Key) -> Tensors:
    m, k, n = key.sizes("m", "k", "n")
    shapes = {"x": (m, k), "dy": (m, n), "weight": (k, n) if key.layout == "kn" else (n, k)}
    dtype = DTYPES[key.fields["dtype"]]
    return {name: torch.randn(shapes[name], dtype=dtype, device=DEVICE) for name in INPUTS[key.op]}


def factors(key: Key, given: Tensors) -> tuple[torch.Tensor, torch.Tensor]:
    """Views of the inputs, whose product is the output."""
    first, second = (given[name] for name in INPUTS[key.op])
    is_kn = key.layout == "kn"
    if key.op == "gemm_dw":
        return (first.T, second) if is_kn else (second.T, first)
    return first, second if is_kn == (key.op == "gemm_fwd") else second.T


def formula(key: Key, given: Tensors) -> Tensors:
    return {OUTPUTS[key.op]: torch.mm(*factors(key, given))}


def tolerance(key: Key) -> float:
    if key.fields["math"] == "tensor" and key.fields["out_dtype"] == "f32":
        return 1e-3
    return {"f32": 1e-5, "f16": 1e-3, "bf16": 5e-3}[key.fields["out_dtype"]]


def cublas(key: Key, interface: str, given: Tensors) -> Tensors:
    out_dtype = key.fields["out_dtype"]
    widening = {} if out_dtype == key.fields["dtype"] else {"out_dtype": DTYPES[out_dtype]}
    torch.backends.cuda.preferred_blas_library(interface)
    try:
        return {OUTPUTS[key.op]: torch.mm(*factors(key, given), **widening)}
    finally:
        torch.backends.cuda.preferred_blas_library(INTERFACES[0])


def peers(key: Key) -> dict[str, Contender | Stored]:
    return {f"cublas/{interface}": Contender(functools.partial(cublas, key, interface)) for interface in INTERFACES}


FAMILY = Family(inputs, formula, tolerance, peers, is_beside_copy=False, batched=BATCHED)
