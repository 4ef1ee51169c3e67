"""y = act(alpha * (product + bias) + beta * y + residual)"""

import numpy as np
from arrays import stored, widened
from checks import GENERAL, Checks
from launches import UNALIGNED, qgemv

# The shape, and the act, type, dtype and param_dtype, of the variants that values.yaml has for the activations.
M, K, N = 5, 512, 19
ACTIVATED = (
    ("relu", "q5_k", "f16", "f16"),
    ("relu6", "q8_0", "bf16", "f32"),
    ("leaky_relu", "q4_0", "f16", "f32"),
    ("silu", "q5_0", "bf16", "bf16"),
    ("gelu", "q4_k", "f32", "f32"),
)


class Epilogues(Checks):
    def test_each_term_alone(self):
        x, matrix, every = self.normal((M, K)), self.matrix("q4_k", K, N), self.epilogue(M, N, "f32")
        for names in ["bias"], ["alpha"], ["residual"], ["y"], ["y", "beta"]:
            with self.subTest(names=names):
                self.check_product(x, matrix, **{name: every[name] for name in names})

    def test_all_terms(self):
        for type, dtype in GENERAL:
            for m, shifts in (1, {}), (17, {}), (M, UNALIGNED):
                with self.subTest(type=type, dtype=dtype, m=m, shifts=shifts):
                    x, matrix = self.normal((m, 256), dtype), self.matrix(type, 256, N)
                    self.check_product(x, matrix, shifts=shifts, **self.epilogue(m, N, dtype))

    def test_y_may_be_the_residual(self):
        for type, dtype in GENERAL:
            with self.subTest(type=type, dtype=dtype):
                y = self.normal((M, N), dtype)
                self.check_product(self.normal((M, K), dtype), self.matrix(type, K, N), y=y, residual=y, beta=0.5)

    def test_y_is_rounded_once(self):
        """The residual takes away the bias, in whose last place a product that was rounded earlier would be lost."""
        for type, dtype in ("q4_k", "f16"), ("q6_k", "bf16"):
            with self.subTest(type=type, dtype=dtype):
                large = dict(bias=np.full(N, 256, np.float32), residual=stored(np.full((M, N), -256), dtype))
                self.check_product(self.normal((M, K), dtype), self.matrix(type, K, N), **large)

    def test_activations(self):
        for act, type, dtype, param_dtype in ACTIVATED:
            with self.subTest(act=act):
                x, matrix = self.normal((M, K), dtype), self.matrix(type, K, N)
                self.check_product(x, matrix, act=act, **self.epilogue(M, N, dtype, param_dtype))
                self.check_product(x, matrix, act=act, bias=self.normal(N, param_dtype, mean=-1))

    def test_nan_passes_through_each_activation(self):
        for act, type, dtype, param_dtype in ACTIVATED:
            with self.subTest(act=act):
                x, bias, residual = np.ones((M, K)), np.ones(N), np.ones((M, N))
                x[1, 300] = bias[16] = residual[4, 2] = np.nan
                terms = dict(bias=stored(bias, param_dtype), residual=stored(residual, dtype))
                y = qgemv(stored(x, dtype), self.matrix(type, K, N), act=act, **terms)
                self.assert_same(np.isnan(widened(y)), np.isnan(x.sum(1, keepdims=True) + bias + residual))
