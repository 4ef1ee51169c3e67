"""Runs the kernels of a Kiln pack on PyTorch, CuPy and other DLPack tensors.

pack = kiln.open("kernels.kiln")
pack.call("column_sum", x=x, y=y)
"""

from ._native import Error, NotFoundError
from ._pack import Pack, Plan, open
from ._records import Argument, Field, Op, Parameter

__all__ = ["Argument", "Error", "Field", "NotFoundError", "Op", "Pack", "Parameter", "Plan", "open"]
