"""The GEMM ops' formulas in NumPy, in f64."""

import numpy as np
from arrays import STORAGE, TOLERANCES, wide_of, widened
from kinds import Kind
from oracle import ACTIVATIONS
from sums import SumChecks, blend


def formula(kind, a, b, bias=0, residual=0, old=0, alpha=1, beta=0, slope=0.01, **_):
    a, b = widened(a), widened(b)
    total, terms = blend(kind.dtype, a @ b + widened(bias), np.sqrt(a**2 @ b**2), alpha, beta, old)
    slope = widened(STORAGE[wide_of(kind.dtype)](slope))
    return ACTIVATIONS[kind.act or "none"](total + widened(residual), slope), terms


def dbias_formula(kind, dy, dbias, param_alpha=1, param_beta=0, **_):
    dy = widened(dy)
    return blend(kind.dtype, dy.sum(0), np.linalg.norm(dy, axis=0), param_alpha, param_beta, dbias)


class Checks(SumChecks):
    def factors(self, kind: Kind, rows, depth, columns):
        """Scaled so that the products fall on each piece of an activation."""
        deviation = 3 / max(depth, 1) ** 0.5
        return self.normal((rows, depth), kind.dtype), self.normal((depth, columns), kind.dtype, deviation=deviation)

    def epilogue(self, kind, rows, columns):
        """Every term that the op has."""
        terms = dict(old=self.normal((rows, columns), kind.out_dtype, deviation=3), alpha=1.7, beta=-0.6)
        vector = self.normal(columns, kind.param_dtype)
        if kind.op == "gemm_fwd":
            terms |= dict(bias=vector, residual=self.normal((rows, columns), kind.out_dtype), slope=0.3)
        if kind.op == "gemm_dw":
            terms |= dict(dbias=vector, param_alpha=0.4, param_beta=1.3)
        return terms

    def check_product(self, kind, a, b, **options):
        product, dbias = kind.launch(a, b, **options)
        self.assert_near(product, *formula(kind, a, b, **options), kind.tolerance)
        if dbias is not None:
            self.assert_near(dbias, *dbias_formula(kind, b, **options), TOLERANCES[kind.param_dtype])
