"""test_gemm_values.py PACK [--emulate] [-k PATTERN]: gemm_fwd, gemm_dx and gemm_dw against NumPy in f64.

It takes each combination of types and options for which PACK has general variants. It needs the package kiln, and CuPy
on a GPU.
"""

import sys
import unittest
from pathlib import Path

# For kiln_run and guarded, and for arrays and oracle.
sys.path.extend(str(Path(__file__).parent.parent / folder) for folder in (".", "norm"))
import known_answers
import products
import references
import refusals
import special_values
from checks import COMPARED
from kinds import KINDS


def load_tests(loader, *_):
    modules = products, known_answers, special_values, references, refusals
    return unittest.TestSuite(map(loader.loadTestsFromModule, modules))


if __name__ == "__main__":
    result = unittest.main(verbosity=2, exit=False).result
    print(f"{result.testsRun} tests on {len(KINDS)} kinds compared {COMPARED['elements']} elements", end=" ")
    print(f"of {COMPARED['results']} results; {len(result.failures) + len(result.errors)} failed")
    sys.exit(not result.wasSuccessful())
