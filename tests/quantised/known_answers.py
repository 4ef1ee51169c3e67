"""Small cases on which other libraries have gone wrong. Every launch has bytes of 0xFF around its exact buffers."""

import itertools

import numpy as np
from checks import Checks
from guarded import needs_gpu
from launches import qgemv
from matrices import Matrix

QUANTS_OF_1 = dict(q8_0=1, q4_0=0x99)


def matrix_of_ones(type, k, n):
    matrix = Matrix.zeros(type, k, n)
    matrix.blocks[:] = QUANTS_OF_1[type]
    matrix.scales[0][:] = 1
    return matrix


def ones(m, k):
    return np.ones((m, k), np.float32)


class KnownAnswers(Checks):
    def test_a_sum_of_activations_beyond_f16(self):
        matrix, x = Matrix.zeros("q4_k", 256, 1), np.zeros((1, 256), np.float32)
        matrix.scales[1][:] = 1
        matrix.blocks[..., 8:12], matrix.blocks[..., 12:16] = 1, 0x10  # the minimums
        x[0, :32] = 2048
        self.assert_same(matrix.weights(), -1)
        self.assert_same(qgemv(x, matrix), -65536)
        self.assert_same(qgemv(x.astype(np.float16), matrix, alpha=0.5), -32768)

    def test_an_odd_last_row(self):
        for type, n in itertools.product(QUANTS_OF_1, (1, 3, 5)):
            with self.subTest(type=type, n=n):
                self.assert_same(qgemv(ones(2, 32), matrix_of_ones(type, 32, n)), 32)

    def test_padding_is_not_multiplied_by_zero(self):
        for k in 32, 384:
            with self.subTest(k=k):
                self.assert_same(qgemv(ones(1, k), matrix_of_ones("q4_0", k, 1)), k)

    @needs_gpu
    def test_a_large_vocabulary(self):
        self.assert_same(qgemv(ones(1, 32), matrix_of_ones("q8_0", 32, 250880)), 32)

    def test_the_order_of_the_fifth_bits(self):
        matrix = Matrix.zeros("q5_k", 256, 1)
        matrix.scales[0][:] = 1
        matrix.blocks[..., 4:8] = matrix.blocks[..., 12:16] = 1  # the groups' scales
        matrix.blocks[..., 16] = 0x02
        self.assert_same(qgemv(np.arange(256, dtype=np.float32)[None], matrix), 512)

    def test_a_subnormal_scale(self):
        matrix = Matrix.zeros("q6_k", 256, 1)
        matrix.blocks[..., :192], matrix.blocks[..., 192:208] = 0xFF, 127
        matrix.scales[0][:] = 2**-16
        self.assert_same(qgemv(ones(1, 256), matrix), 15.37890625)
