"""The kernels of wild/ against NumPy: results.py wild.kiln [--emulate]"""

import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from kiln_run import run


class Results(unittest.TestCase):
    def test_three_kernels_of_one_file_with_its_variables(self):
        for n in (5, 30, 777):
            x = np.arange(n, dtype=np.float32) - 3
            (y,) = run(f"chain n={n}", ["y"], x=x, factor=2)
            np.testing.assert_array_equal(y, (x * np.resize([1, 10, 100, 1000], n) + 14)[::-1])

    def test_a_namesake_in_another_file(self):
        x = np.float32([1, -2, 3])
        np.testing.assert_array_equal(run("negate n=3", ["y"], x=x)[0], -x)

    def test_overloads(self):
        for bits in (32, 64):
            np.testing.assert_array_equal(run(f"width dtype=f{bits}", ["y"])[0], [bits] * 4)

    def test_template_arguments_of_each_kind(self):
        np.testing.assert_array_equal(run("steps", ["y"])[0], [1, -5, -11, -17])


unittest.main()
