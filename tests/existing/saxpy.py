"""The PTX of examples/existing against NumPy, on a GPU: saxpy.py existing.kiln"""

import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from kiln_run import run


class Results(unittest.TestCase):
    def test_sizes_around_a_block(self):
        for n in (1, 256, 257, 100000):
            x, y = np.random.default_rng(n).integers(-1000, 1000, (2, n)).astype(np.float32)
            np.testing.assert_array_equal(run(f"saxpy n={n}", ["y"], x=x, y=y, a=3)[0], 3 * x + y)


unittest.main()
