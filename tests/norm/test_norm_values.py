"""test_norm_values.py PACK [--emulate] [-k PATTERN]: the norms against NumPy in f64 and against known answers.

`kiln verify` compares the kernels with the project's own reference on tame data. This checks both independently, and
has the data on which careless statistics go wrong. PACK is built from values.yaml.
"""

import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))
import hard_data
import known_answers
import refusals
import tame_data
from kiln_run import OPTIONS


class SideBySide(unittest.TestSuite):
    """On a GPU, `kiln run` spends most of its time waiting for a context."""

    def run(self, result):
        with ThreadPoolExecutor(1 if OPTIONS.emulate else 8) as pool:
            list(pool.map(lambda test: test(result), self))
        return result


def load_tests(loader, *_):
    modules = hard_data, tame_data, known_answers, refusals
    return SideBySide(test for module in modules for case in loader.loadTestsFromModule(module) for test in case)


if __name__ == "__main__":
    unittest.main()
