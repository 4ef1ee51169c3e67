"""The four element types as NumPy arrays, and how results are compared."""

import unittest

import numpy as np

STORAGE = {"f16": np.float16, "bf16": np.uint16, "f32": np.float32, "f64": np.float64}
TOLERANCES = {"f16": 1e-3, "bf16": 5e-3, "f32": 1e-5, "f64": 1e-12}


def name_of(array):
    return next(name for name, dtype in STORAGE.items() if array.dtype == dtype)


def wide_of(dtype):
    return "f64" if dtype == "f64" else "f32"


def stored(values, dtype):
    if dtype == "bf16":
        return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return values.astype(STORAGE[dtype])


def widened(values):
    values = np.asarray(values)
    if values.dtype == np.uint16:
        values = (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float64)


class Comparison(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(1)

    def normal(self, shape, dtype="f32", mean=0, deviation=1):
        return stored(self.random.normal(mean, deviation, shape), dtype)

    def uniform(self, shape, dtype="f32", low=0.5, high=2):
        return stored(self.random.uniform(low, high, shape), dtype)

    def assert_close(self, actual, expected, tolerance=None, name=None):
        """By the relative L2 error. The tolerance is that of the result's type, unless it is given."""
        tolerance = TOLERANCES[name_of(actual)] if tolerance is None else tolerance
        actual, expected = widened(actual), np.broadcast_to(widened(expected), np.shape(actual))
        self.assertLessEqual(np.linalg.norm(actual - expected), tolerance * np.linalg.norm(expected), name)

    def assert_same(self, actual, expected):
        np.testing.assert_array_equal(actual, expected)

    def assert_same_bits(self, actual, expected):
        """Any NaN stands for any other."""
        self.assertEqual(actual.shape, expected.shape)
        actual, expected = (np.where(np.isnan(a), np.nan, a) for a in map(widened, (actual, expected)))
        wrong = np.argwhere(actual.view(np.uint64) != expected.view(np.uint64))
        self.assertFalse(len(wrong), [f"at {at}: {actual[tuple(at)]}, not {expected[tuple(at)]}" for at in wrong[:8]])
