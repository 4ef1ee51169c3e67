"""The ops' references, which `kiln verify` trusts, against the same oracles as the kernels."""

import unittest

import numpy as np
from checks import Checks, formula
from epilogue import ACTIVATED, K, M, N
from kiln_run import OPTIONS, run
from matrices import TYPES, extreme_matrix, ggml_vectors

TOLERANCE = 2**-23  # gguf rounds each weight to f32, and the reference does not


def reference(op, matrix, fields="", **inputs):
    key = f"{op} type={matrix.type} k={matrix.k} n={matrix.n} {fields}"
    return run(key, ["y"], ["--reference"], weight=matrix.rows, **inputs)[0]


@unittest.skipUnless(OPTIONS.emulate, "on a GPU, kiln verify compares the references with the kernels")
class References(Checks):
    def test_ggml_vectors(self):
        for matrix, weights in ggml_vectors():
            with self.subTest(type=matrix.type):
                self.assert_same_bits(reference("dequantize", matrix).astype(np.float32), weights)

    def test_decoding(self):
        for type in TYPES:
            for matrix in self.matrix(type, 768, 5), extreme_matrix(self.random, type, 256):
                with self.subTest(type=type, n=matrix.n):
                    self.assert_same_bits(reference("dequantize", matrix).astype(np.float32), matrix.weights())

    def test_products(self):
        for type in TYPES:
            with self.subTest(type=type):
                x, matrix = self.normal((3, 768)), self.matrix(type, 768, 5)
                y = reference("qgemv", matrix, "m=3", x=x, y=np.full((3, 5), np.nan, np.float32))
                self.assert_near(y, *formula(x, matrix.weights()), tolerance=TOLERANCE)

    def test_epilogues(self):
        for act, type, dtype, param_dtype in ACTIVATED:
            with self.subTest(act=act):
                x, matrix = self.normal((M, K), dtype), self.matrix(type, K, N)
                terms = self.epilogue(M, N, dtype, param_dtype)
                y = reference("qgemv", matrix, f"m={M} dtype={dtype} param_dtype={param_dtype} act={act}", x=x, **terms)
                self.assert_near(y, *formula(x, matrix.weights(), act, **terms), tolerance=TOLERANCE)
