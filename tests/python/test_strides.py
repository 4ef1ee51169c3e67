"""test_strides.py PACK: views whose rows lie apart, with the pack of emulated.yaml."""

import sys
import unittest

import kiln
import numpy as np
from refusals import RefusingCase

PACK = kiln.open(sys.argv.pop(1), emulate=True)
BIAS = np.array([100, 200, 300], "f4")


def counting(*shape):
    return np.arange(np.prod(shape), dtype="f4").reshape(shape)


def infer(**keywords):
    return PACK.infer("add_rows", bias=BIAS, **keywords).key.removeprefix("add_rows ")


class Strides(RefusingCase):
    def test_some_columns_of_a_matrix_go_to_others(self):
        for width in 8, 7:  # the same shapes, so a cached plan must not answer both
            matrix, wanted = counting(4, width), counting(4, width)
            wanted[:, -3:] = wanted[:, :3] + BIAS
            PACK.call("add_rows", x=matrix[:, :3], bias=BIAS, y=matrix[:, -3:])
            np.testing.assert_array_equal(matrix, wanted)

    def test_the_strides_tell_their_fields(self):
        self.assertEqual(infer(x=counting(4, 3), y=counting(4, 3)), "m=4 n=3")
        self.assertEqual(infer(x=counting(4, 3), y=counting(4, 5)[:, :3]), "m=4 n=3 ld_y=5")
        self.assertEqual(infer(x=counting(8, 3)[::2], y=counting(4, 5)[:, 2:]), "m=4 n=3 ld_x=6 ld_y=5")
        self.assertEqual(infer(x=counting(2, 1, 4, 9)[..., 3:6]), "m=8 n=3 ld_x=9")
        self.assertEqual(infer(x=counting(1, 9)[:, :3]), "m=1 n=3")
        self.assertEqual(PACK.infer("add_rows", x=counting(4, 9)[:, :1]).key, "add_rows m=4 n=1 ld_x=9")

    def test_a_plan_takes_a_view_or_the_flat_buffer(self):
        plan = PACK.plan("add_rows m=2 n=3 ld_x=5")
        self.assertEqual(plan.arguments["x"], kiln.Argument("x", "in", False, "f32", (2, 3), 32, 5))
        for x in counting(2, 5)[:, :3], counting(8):
            y = np.zeros((2, 3), "f4")
            plan.bind(x=x, bias=BIAS, y=y)()
            np.testing.assert_array_equal(y, counting(2, 5)[:, :3] + BIAS)

    def test_one_row_suits_any_stride(self):
        y = np.zeros((1, 3), "f4")
        PACK.plan("add_rows m=1 n=3 ld_x=5 ld_y=9")(x=counting(1, 3), bias=BIAS, y=y)
        np.testing.assert_array_equal(y, counting(1, 3) + BIAS)

    def test_a_view_that_is_not_the_keys_is_refused(self):
        plan = PACK.plan("add_rows m=4 n=3 ld_x=5")
        arguments = {"x": counting(4, 5)[:, :3], "bias": BIAS, "y": counting(4, 3)}
        wanted, uneven = "x must have rows of 3 elements with a stride of 5, but ", "x must have contiguous rows that"
        for changes, message in [
            ({"x": counting(4, 3)}, wanted + "is contiguous"),
            ({"x": counting(4, 6)[:, :3]}, wanted + "has rows of 3 with a stride of 6"),
            ({"x": counting(4, 15)[:, ::5]}, wanted + "has rows of 1 with a stride of 5"),
            ({"x": counting(4, 5)}, "x has shape (4, 5), but must have (4, 3)"),
            ({"y": counting(4, 5)[:, :3]}, "y must be contiguous, but has rows of 3 with a stride of 5"),
            ({"bias": counting(6)[::2]}, "bias must be contiguous, but has shape (3,) and strides (2,)"),
            ({"x": counting(3, 4).T}, uneven),
            ({"x": counting(4, 5)[::-1, :3]}, uneven),
            ({"x": counting(2, 3, 5)[:, :2, :3]}, uneven),
            ({"x": np.broadcast_to(BIAS, (4, 3))}, uneven),
        ]:
            with self.subTest(message), self.refused(plan.key, message):
                plan(**arguments | changes)

    def test_tensors_that_share_a_field_must_agree(self):
        with self.refused("ld_y=5: y must have rows of 3 elements with a stride of 5, but is contiguous"):
            infer(x=counting(4, 3), residual=counting(4, 5)[:, :3], y=counting(4, 3))
        with self.refused("x must be contiguous, but has rows of 3 with a stride of 5"):
            infer(x=counting(4, 5)[:, :3], ld_x=0)


if __name__ == "__main__":
    unittest.main()
