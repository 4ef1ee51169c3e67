"""Launches on NumPy arrays, through the Python package: on a GPU, each `kiln run` would wait a second for a context.

Each tensor lies between bytes of 0xFF, which are NaN in every type, and which no launch may change.
"""

import importlib
import unittest

import kiln
import numpy as np
from arrays import name_of, stored
from kiln_run import OPTIONS

PACK = kiln.open(OPTIONS.pack, emulate=OPTIONS.emulate)
DEVICE = importlib.import_module("numpy" if OPTIONS.emulate else "cupy")
GUARD_BYTES = 1024
UNALIGNED = dict(x=1, weight=2, bias=1, residual=1, y=1)  # shifts that leave each tensor the least alignment allowed

needs_gpu = unittest.skipIf(OPTIONS.emulate, "it is too large for the emulator")


def on_host(tensor):
    return tensor if OPTIONS.emulate else tensor.get()


class Guarded:
    """A copy of an array on the device, `shift` elements past an aligned address."""

    def __init__(self, array, shift):
        start = GUARD_BYTES // array.itemsize + shift
        self.inside = slice(start, start + array.size)
        whole = np.full(self.inside.stop * array.itemsize + GUARD_BYTES, 0xFF, np.uint8).view(array.dtype)
        whole[self.inside] = array.ravel()
        self.whole = DEVICE.asarray(whole)
        self.tensor = self.whole[self.inside].reshape(array.shape)

    def read(self):
        whole = on_host(self.whole)
        for guard in whole[: self.inside.start], whole[self.inside.stop :]:
            np.testing.assert_array_equal(guard.view(np.uint8), 0xFF, "a guard byte was written")
        return whole[self.inside].reshape(self.tensor.shape)


def launch(op, shifts=None, **keywords):
    """The new y. An array that is passed twice is one tensor. `shifts` moves the tensors that it names."""
    arrays = {name: value for name, value in keywords.items() if isinstance(value, np.ndarray)}
    copies = {id(array): Guarded(array, (shifts or {}).get(name, 0)) for name, array in arrays.items()}
    PACK.call(op, **keywords | {name: copies[id(array)].tensor for name, array in arrays.items()})
    return copies[id(arrays["y"])].read()


def unwritten(shape, dtype):
    return stored(np.full(shape, np.nan), dtype)


def dequantize(matrix, dtype="f32", **keywords):
    y = unwritten((matrix.n, matrix.k), dtype)
    return launch("dequantize", type=matrix.type, weight=matrix.rows, y=y, **keywords)


def qgemv(x, matrix, **keywords):
    y = unwritten((len(x), matrix.n), name_of(x))
    return launch("qgemv", type=matrix.type, x=x, weight=matrix.rows, **dict(y=y) | keywords)
