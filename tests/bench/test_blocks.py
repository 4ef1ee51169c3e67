import unittest
from importlib.util import find_spec
from unittest.mock import patch

from layers import Key

if not (find_spec("torch") and find_spec("gguf")):
    raise unittest.SkipTest("it needs PyTorch and gguf")

import gguf
import numpy
from families import blocks, qgemv


@patch.object(blocks, "DEVICE", "cpu")
@patch.object(qgemv, "DEVICE", "cpu")
@patch.object(qgemv, "SLICE_WEIGHTS", 5000)
class Blocks(unittest.TestCase):
    def test_the_formula_is_the_product_with_the_weights_that_gguf_decodes(self):
        for name in blocks.TYPES:
            with self.subTest(type=name):
                key = Key.parse(f"qgemv type={name} dtype=f32 m=3 k=768 n=50")
                given = qgemv.inputs(key)
                x, matrix = given["x"].double(), given["weight"]
                weights = gguf.dequantize(matrix.numpy(), gguf.GGMLQuantizationType[name.upper()])
                self.assertTrue(numpy.isfinite(weights).all())
                numpy.testing.assert_array_equal(blocks.TYPES[name].decode(matrix).float().numpy(), weights)

                expected = x.numpy() @ weights.T
                y = qgemv.formula(key, given | {"x": x})["y"].numpy()
                self.assertLess(numpy.linalg.norm(y - expected), 1e-7 * numpy.linalg.norm(expected))
