"""What the peers compute, and the right answer."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

N, C, SPATIAL = 8, 64, 784
PLANES = N * C
EPS = 1e-5


def random(*shape: int) -> Floats:
    return np.random.default_rng(0).uniform(-1, 3, shape).astype(np.float32)


def unwritten(*shape: int) -> Floats:
    return np.full(shape, np.nan, np.float32)


def normalised(planes: Floats) -> Doubles:
    x = planes.astype(np.float64)
    result: Doubles = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + EPS)
    return result


def relative_error(result: Floats, expected: Doubles) -> float:
    return float(np.linalg.norm(result - expected) / np.linalg.norm(expected))
