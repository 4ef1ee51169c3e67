"""The activations that are lost in 8 or 16 bits, and values that must not stray."""

import itertools

import numpy as np
from arrays import stored, widened
from checks import GENERAL, Checks
from launches import qgemv
from matrices import Matrix, block_weights

# The sizes of rows of activations. The last small ones are subnormal.
SMALL = dict(f32=[0, 1e-30, 1e-37, 1e-39, 1e-41], bf16=[0, 1e-30, 1e-37, 1e-39], f16=[0, 1e-3, 1e-5, 2e-7])
LARGE = dict(f32=[65504, 1e30], bf16=[65504, 1e30], f16=[65504])

# The bytes, by their place in a block, that make its first weight 0 whatever its scales.
FIRST_WEIGHT_0 = dict(
    q4_k={8: 0, 16: 0},
    q5_k={8: 0, 16: 0, 48: 0},
    q6_k={0: 0, 128: 0xAA},
    q8_0={2: 0},
    q4_0={2: 0x88},
    q5_0={2: 0xFF, 6: 0},
)

# The most error where a weight is 0 by cancellation, as a share of the sum of |x| * cancelling_terms along the row. The
# emulator reaches about 4.5 * 2**-23, and the rest is room for the tensor cores, which truncate their sums.
CANCELLATION_ERROR = 16 * 2**-23


def cancelling_terms(matrix):
    """For each weight, the greater of |dmin * minimum| and |d * scale| * the middle q, from which the kernel counts."""
    minimums, middles = (Matrix(matrix.type, matrix.blocks.copy()) for _ in range(2))
    minimums.scales[0][:] = middles.scales[1][:] = 0
    middles.blocks[..., 16:] = dict(q4_k=[0x88] * 128, q5_k=[0xFF] * 32 + [0] * 128)[matrix.type]  # q is 8, or 16
    return widened(np.maximum(abs(minimums.weights()), abs(middles.weights())))


class HardData(Checks):
    def everywhere(self, check, **options):
        """Calls check(matrix, dtype). A row has an odd number of blocks, and those of 32 end within 256 weights."""
        for type, dtype in GENERAL:
            with self.subTest(type=type, dtype=dtype):
                check(self.matrix(type, 512 + block_weights(type), 17, **options), dtype)

    def test_outliers(self):
        def check(matrix, dtype):
            x = self.random.normal(0, 0.1, (4, matrix.k))
            x[0, 0] = x[1, -1] = x[2, 7::64] = x[3, 256:288] = 1e4
            self.check_product(stored(x, dtype), matrix)

        self.everywhere(check)

    def test_outliers_that_meet_weights_of_0(self):
        """Only then does the result show what has become of their neighbours."""

        def check(matrix, dtype):
            for place, byte in FIRST_WEIGHT_0[matrix.type].items():
                matrix.blocks[..., place] = byte
            self.assert_same(matrix.weights()[:, ::256], 0)
            x = self.random.normal(0, 0.1, (4, matrix.k))
            x[:, ::256] = 1e4 * self.random.uniform(1, 2, (4, 3))
            self.check_product(stored(x, dtype), matrix)

        self.everywhere(check)

    def cancelling_matrix(self, type, k, n):
        """The first weight of each block has d * scale * q == dmin * minimum, and none of them is 0."""
        matrix = self.matrix(type, k, n)
        blocks, (d, dmin) = matrix.blocks, matrix.scales
        q = self.random.integers(1, 16 if type == "q4_k" else 32, d.shape)
        blocks[..., 4] = blocks[..., 8] = self.random.integers(1, 64, d.shape)  # the scale and the minimum
        blocks[..., 16] = q >> 4  # q5_k's fifth bit
        blocks[..., -128] = q & 15
        d[:] = np.sign(d) * self.random.integers(32, 64, d.shape) * 2**-19  # 6 bits, so that d * q fits in f16
        dmin[:] = d * q
        self.assert_same(matrix.weights()[:, ::256], 0)
        return matrix

    def test_outliers_that_meet_weights_of_0_by_cancellation(self):
        """A known limit: the two terms of such a weight are summed apart, and each sum is rounded to f32."""
        for type, k in itertools.product(["q4_k", "q5_k"], [256, 768]):
            with self.subTest(type=type, k=k):
                matrix = self.cancelling_matrix(type, k, 33)
                x = self.normal((8, k), "f32")
                x[:, ::256] = np.copysign(1e5 * self.random.uniform(1, 2, (8, k // 256)), x[:, ::256])
                errors = abs(qgemv(x, matrix) - widened(x) @ widened(matrix.weights()).T)
                shares = errors / (abs(widened(x)) @ cancelling_terms(matrix).T)
                self.assertLessEqual(shares.max(), CANCELLATION_ERROR)

    def test_activations_of_one_sign(self):
        def check(matrix, dtype):
            normal = self.random.normal(size=matrix.k)
            x = np.array([abs(normal), 100 + normal, -100 + normal, np.ones(matrix.k)])
            self.check_product(stored(x, dtype), matrix)

        self.everywhere(check, centred=True)

    def test_small_activations(self):
        def check(matrix, dtype):
            x = np.array(SMALL[dtype])[:, None] * self.random.normal(size=matrix.k)
            self.check_product(stored(x, dtype), matrix)

        self.everywhere(check, deviation=1000)  # so that y is not subnormal

    def test_large_activations(self):
        def check(matrix, dtype):
            signs = self.random.choice([-1, 1], matrix.k)
            rows = [size * row for size in LARGE[dtype] for row in (signs, abs(signs), self.random.random(matrix.k))]
            self.check_product(stored(np.array(rows), dtype), matrix)

        self.everywhere(check, deviation=1e-3, centred=True)  # so that y is finite

    def test_sizes_that_change_along_a_row(self):
        def check(matrix, dtype):
            small, large = SMALL[dtype][-1], LARGE[dtype][-1]
            sizes = np.array([[small, large, 1], [large, 0, small], [0, 0, 1], [1, small, 0]]).repeat(256, 1)
            self.check_product(stored(sizes[:, : matrix.k] * self.random.uniform(-1, 1, matrix.k), dtype), matrix)

        self.everywhere(check, deviation=1e-3)

    def assert_confined(self, y, clean, spoiled):
        self.assertFalse(np.isfinite(widened(y)[spoiled]).any())
        self.assert_same_bits(y[~spoiled], clean[~spoiled])

    def test_an_activation_that_is_not_finite_spoils_only_its_row(self):
        def check(matrix, dtype):
            x = self.random.normal(size=(11, matrix.k))
            clean = self.check_product(stored(x, dtype), matrix)
            x[1, 0], x[3, -1], x[6, 0], x[8, 300], x[10, -1] = np.nan, np.nan, np.inf, -np.inf, np.inf
            y = qgemv(stored(x, dtype), matrix)
            self.assert_confined(y, clean, ~np.isfinite(x).all(1))
            self.assertTrue(np.isnan(widened(y[[1, 3]])).all())

        self.everywhere(check)

    def test_a_scale_that_is_not_finite_spoils_only_its_column(self):
        def check(matrix, dtype):
            x = self.normal((3, matrix.k), dtype)
            clean = self.check_product(x, matrix)
            d, dmin = matrix.scales[0], matrix.scales[-1]
            d[1, 0], d[4, -1], d[7, 0], dmin[10, 1], dmin[13, -1], d[16, 0] = [np.nan, np.inf, -np.inf] * 2
            self.assert_confined(qgemv(x, matrix).T, clean.T, np.arange(matrix.n) % 3 == 1)

        self.everywhere(check)
