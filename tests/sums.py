"""What the tests of GEMM and convolution share: how sums of products are blended, spoilt and compared."""

import collections
import sys
import unittest

import numpy as np
from arrays import STORAGE, TOLERANCES, Comparison, stored, wide_of, widened

COMPARED = collections.Counter()


def tolerance_of(out_dtype, math):
    """By the output's type or the math, whichever is coarser."""
    return 1e-3 if (out_dtype, math) == ("f32", "tensor") else TOLERANCES[out_dtype]


def blend(dtype, result, terms, alpha, beta, old):
    """alpha * result + beta * old, and the size of its terms. The scalars are rounded as a launch rounds them."""
    alpha, beta = widened(STORAGE[wide_of(dtype)]([alpha, beta]))
    kept = beta * widened(old) if beta else 0
    return alpha * result + kept, abs(alpha) * terms + abs(kept)


def special(value, dtype):
    return stored(np.array(value, np.float64), dtype)


def awkward_nans(dtype):
    """Rounding by an integer's addition turns the first two into zeros, and truncation the last into infinity."""
    infinity = special(np.inf, dtype)
    bits = np.dtype(f"u{infinity.itemsize}")
    ones = np.iinfo(bits).max
    return np.array([ones, ones >> 1, infinity.view(bits) + 1], bits).view(infinity.dtype)


class SumChecks(Comparison):
    def for_each(self, kinds, check):
        """A pack with no such kind fails."""
        self.assertTrue(kinds)
        for kind in kinds:
            with self.subTest(kind=kind):
                check(kind)

    def assert_near(self, actual, expected, terms, tolerance):
        """By the relative L2 error. As in `kiln verify`, no element may be beyond 32 tolerances of its own size."""
        errors = abs(widened(actual) - expected)
        self.assertLessEqual(np.linalg.norm(errors), tolerance * max(np.linalg.norm(expected), np.linalg.norm(terms)))
        typical = np.linalg.norm(terms) / max(terms.size, 1) ** 0.5
        wrong = np.argwhere(~(errors <= 32 * tolerance * np.maximum(np.maximum(abs(expected), terms), typical)))
        self.assertFalse(len(wrong), f"the first wrong elements are at {wrong[:8].tolist()}")
        COMPARED.update(results=1, elements=errors.size)

    def assert_exact(self, actual, expected):
        self.assert_same_bits(actual, np.broadcast_to(expected, actual.shape))
        COMPARED.update(results=1, elements=actual.size)

    def assert_alike(self, actual, expected, terms, tolerance):
        finite = np.isfinite(expected)
        self.assertTrue(finite.any())
        self.assert_exact(actual[~finite], expected[~finite])
        self.assert_near(actual[finite], expected[finite], terms[finite], tolerance)


def run_and_report(subject):
    result = unittest.main(verbosity=2, exit=False).result
    print(f"{result.testsRun} tests on {subject} compared {COMPARED['elements']} elements", end=" ")
    print(f"of {COMPARED['results']} results; {len(result.failures) + len(result.errors)} failed")
    sys.exit(not result.wasSuccessful())
