"""Matrices of GGUF blocks. What their weights are is for ggml and the gguf package to say."""

import itertools
import os
import unittest
from pathlib import Path
from typing import NamedTuple

import gguf
import numpy as np

# Where a block has its f16 scales: d, and dmin if it has minimums.
SCALES = dict(q4_k=[0, 2], q5_k=[0, 2], q6_k=[208], q8_0=[0], q4_0=[0], q5_0=[0])
TYPES = list(SCALES)
MEAN_QUANTS = dict(q4_k=7.5, q5_k=15.5)
EXTREME_SCALES = 0.0, -0.0, 2**-24, -1023 * 2**-24, 2**-14, 0.1, -3.3, 65504


def ggml_type(type):
    return gguf.GGMLQuantizationType[type.upper()]


def block_weights(type):
    return gguf.GGML_QUANT_SIZES[ggml_type(type)][0]


class Matrix(NamedTuple):
    type: str
    blocks: np.ndarray  # [n, blocks of a row, bytes of a block]

    @classmethod
    def zeros(cls, type, k, n):
        weights, size = gguf.GGML_QUANT_SIZES[ggml_type(type)]
        return cls(type, np.zeros((n, k // weights, size), np.uint8))

    @property
    def n(self):
        return len(self.blocks)

    @property
    def k(self):
        return self.blocks.shape[1] * block_weights(self.type)

    @property
    def scales(self):
        """A view [n, blocks of a row] of d, and one of dmin if there is one."""
        return [self.blocks.view(np.float16)[..., start // 2] for start in SCALES[self.type]]

    @property
    def rows(self):
        return self.blocks.reshape(self.n, -1)

    def weights(self):
        with np.errstate(invalid="ignore"):
            return gguf.dequantize(self.rows, ggml_type(self.type))


def random_matrix(random, type, k, n, deviation=0.05, centred=False):
    """Random bytes, with scales of either sign. If `centred`, the minimums give each group of weights a mean of 0."""
    matrix = Matrix.zeros(type, k, n)
    matrix.blocks[:] = random.integers(256, size=matrix.blocks.shape, dtype=np.uint8)
    if centred and type in MEAN_QUANTS:
        matrix.blocks[..., 8:12] = matrix.blocks[..., 4:8]
        matrix.blocks[..., 12:16] = matrix.blocks[..., 12:16] % 16 * 17

    def set_scales(d):
        dmin = d * MEAN_QUANTS.get(type, 0) * (1 if centred else random.uniform(-1, 2, np.shape(d)))
        for scale, values in zip(matrix.scales, (d, dmin), strict=False):
            scale[:] = values

    set_scales(1)
    unscaled_deviation = Matrix(type, matrix.blocks[:16]).weights().std()
    sizes = random.uniform(0.5, 1.5, matrix.blocks.shape[:2]) * deviation / unscaled_deviation
    set_scales(sizes * random.choice([-1, 1], sizes.shape))
    return matrix


def extreme_matrix(random, type, k):
    """A row for each extreme scale, or for each pair of them."""
    rows = np.array(list(itertools.product(EXTREME_SCALES, repeat=len(SCALES[type]))))
    matrix = random_matrix(random, type, k, len(rows))
    for scale, values in zip(matrix.scales, rows.T, strict=True):
        scale[:] = values[:, None]
    return matrix


def ggml_vectors():
    """Matrices that ggml quantised, each with the weights that it read back."""
    folder = Path(os.environ.get("KILN_VECTORS") or Path(__file__).resolve().parent / "../../../shared/vectors/ggml")
    if not folder.is_dir():
        raise unittest.SkipTest(f"ggml's vectors are not in {folder.resolve()}; KILN_VECTORS names another folder")
    for type in "q4_k", "q5_k", "q6_k", "q8_0", "q4_0":
        matrix = Matrix.zeros(type, k=512, n=8)
        matrix.rows[:] = np.fromfile(folder / f"{type}.blocks", np.uint8).reshape(8, -1)
        yield matrix, np.fromfile(folder / f"{type}.f32", "<f4").reshape(8, 512)
