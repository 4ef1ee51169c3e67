"""qgemv and dequantize on NumPy arrays."""

import numpy as np
from arrays import name_of
from guarded import PACK, Guarded, unwritten

UNALIGNED = dict(x=1, weight=2, bias=1, residual=1, y=1)  # shifts that leave each tensor the least alignment allowed


def launch(op, shifts=None, **keywords):
    """The new y. An array that is passed twice is one tensor. `shifts` moves the tensors that it names."""
    arrays = {name: value for name, value in keywords.items() if isinstance(value, np.ndarray)}
    copies = {id(array): Guarded(array, (shifts or {}).get(name, 0)) for name, array in arrays.items()}
    PACK.call(op, **keywords | {name: copies[id(array)].tensor for name, array in arrays.items()})
    return copies[id(arrays["y"])].read()


def dequantize(matrix, dtype="f32", **keywords):
    y = unwritten((matrix.n, matrix.k), dtype)
    return launch("dequantize", type=matrix.type, weight=matrix.rows, y=y, **keywords)


def qgemv(x, matrix, **keywords):
    y = unwritten((len(x), matrix.n), name_of(x))
    return launch("qgemv", type=matrix.type, x=x, weight=matrix.rows, **dict(y=y) | keywords)
