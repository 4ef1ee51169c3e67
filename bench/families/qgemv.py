"""Quantised GEMV, with no bias. Its peer is ggml's CUDA back end, whose times are stored ones."""

import torch
from contenders import DEVICE, DTYPES, Contender, Family, Tensors
from layers import Key
from rows import GGML
from stored import FOLDER, Stored, find_stored

from families.blocks import block_type

GGML_TIMES, GGML_GPU = FOLDER / "peers_qgemv_h100.csv", "NVIDIA H100 80GB HBM3"
SLICE_WEIGHTS = 2**24  # decoded at once: a whole matrix can take gigabytes in f64


def inputs(key: Key) -> Tensors:
    m, k, n = key.sizes("m", "k", "n")
    x = torch.randn(m, k, dtype=DTYPES[key.precision], device=DEVICE)
    return {"x": x, "weight": block_type(key.fields["type"]).random_matrix(n, k)}


def formula(key: Key, given: Tensors) -> Tensors:
    x, decode = given["x"], block_type(key.fields["type"]).decode
    slices = given["weight"].split(max(SLICE_WEIGHTS // x.shape[1], 1))
    return {"y": torch.cat([x @ decode(rows).T for rows in slices], dim=1)}


def tolerance(key: Key) -> float:
    return {"f32": 3e-5, "f16": 1e-3, "bf16": 5e-3}[key.precision]


def peers(key: Key) -> dict[str, Contender | Stored]:
    stored = find_stored(GGML_TIMES, "ggml_us", GGML_GPU, key)
    return {GGML: stored} if stored and key.precision == "f32" else {}


FAMILY = Family(inputs, formula, tolerance, peers, streamed="weight", multiplies_in="f16", is_also_serial=True)
