"""qgemv's formula in NumPy, in f64, and how results are compared."""

import numpy as np
from arrays import TOLERANCES, Comparison, name_of, widened
from launches import qgemv
from matrices import TYPES, random_matrix
from oracle import ACTIVATIONS

GENERAL = [*((type, "f32") for type in TYPES), ("q4_k", "f16"), ("q6_k", "bf16")]  # as in values.yaml
PRODUCT_TOLERANCES = TOLERANCES | dict(f32=3e-5)
EACH_ROW, EACH_COLUMN = 1, 0


def formula(x, weights, act="none", bias=0, residual=0, y=0, alpha=1, beta=0, slope=0.01):
    """The new y, and the size of its terms."""
    x, weights, bias, residual, y = map(widened, (x, weights, bias, residual, y))
    alpha, beta, slope = widened(np.float32([alpha, beta, slope]))
    total = alpha * (x @ weights.T + bias) + (beta * y if beta else 0) + residual
    return ACTIVATIONS[act](total, slope), abs(alpha) * np.sqrt(x**2 @ weights.T**2)


class Checks(Comparison):
    def matrix(self, type, k, n, **options):
        return random_matrix(self.random, type, k, n, **options)

    def epilogue(self, m, n, dtype, param_dtype="f32"):
        """Every term, large enough that the sum falls on each piece of an activation."""
        tensors = {name: self.normal((m, n), dtype, deviation=3) for name in ("y", "residual")}
        return tensors | dict(bias=self.normal(n, param_dtype), alpha=1.7, beta=-0.6, slope=0.3)

    def assert_near(self, y, expected, terms, axis=EACH_ROW, tolerance=None):
        """By the relative L2 error of each row or column alone, so that a large one cannot hide a small one."""
        errors, *sizes = (np.linalg.norm(a, axis=axis) for a in (widened(y) - expected, expected, terms))
        limits = (tolerance or PRODUCT_TOLERANCES[name_of(y)]) * np.maximum(*sizes)
        wrong = np.flatnonzero(~(errors <= limits))
        self.assertFalse(len(wrong), [f"at {at}: error {errors[at]:.3g}, limit {limits[at]:.3g}" for at in wrong[:8]])

    def check_product(self, x, matrix, axis=EACH_ROW, shifts=None, **epilogue):
        """Launches, compares with the formula, and returns y."""
        y = qgemv(x, matrix, shifts=shifts, **epilogue)
        self.assert_near(y, *formula(x, matrix.weights(), **epilogue), axis)
        return y
