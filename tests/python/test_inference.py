"""test_inference.py PACK: the keys that calls by name infer, with the pack of emulated.yaml."""

import itertools
import math
import sys
import unittest

import kiln
import numpy as np
from refusals import RefusingCase

PACK = kiln.open(sys.argv.pop(1), emulate=True)
NORM = "instance_norm_fwd"


def infer(op, **keywords):
    """A tuple stands for an f32 tensor of that shape."""
    values = {name: np.zeros(value, "f4") if isinstance(value, tuple) else value for name, value in keywords.items()}
    return PACK.infer(op, **values).key.removeprefix(f"{op} ")


class Inference(RefusingCase):
    def test_the_extra_axes_of_a_norm_are_spatial(self):
        self.assertEqual(infer(NORM, x=(2, 3)), "n=2 c=3 spatial=1")
        self.assertEqual(infer(NORM, x=(2, 3, 20)), "n=2 c=3 spatial=20")
        self.assertEqual(infer(NORM, x=(2, 3, 4, 5)), "n=2 c=3 spatial=20")
        self.assertEqual(infer(NORM, x=(4, 4, 4, 4, 4), scale=(4,)), "n=4 c=4 spatial=64")
        self.assertEqual(infer(NORM, x=(0, 3, 4, 5)), "n=0 c=3 spatial=20")
        x, scale = np.zeros((2, 4, 5, 3), "u2"), np.zeros(3, "u2")
        wanted = "dtype=bf16 layout=nhwc n=2 c=3 spatial=20 param_dtype=bf16"
        self.assertEqual(infer(NORM, x=x, scale=scale, layout="nhwc"), wanted)
        self.assertEqual(infer(NORM, x=x, layout="NHWC", param_dtype="bfloat16"), wanted)

    def test_a_keyword_overrides_that(self):
        self.assertEqual(infer(NORM, x=(2, 3, 4, 5), n=6), "n=6 c=4 spatial=5")
        self.assertEqual(infer(NORM, x=(2, 3, 4, 5), c=np.int64(12)), "n=2 c=12 spatial=5")
        self.assertEqual(infer(NORM, x=(2, 3, 4, 5), n=2), "n=2 c=3 spatial=20")

    def test_a_forgotten_layout_is_not_taken_for_another_split(self):
        with self.refused("scale has shape (3,), but must have (5,)", "it took layout=nchw"):
            infer(NORM, x=(2, 5, 3, 3), scale=(3,))

    def test_only_spatial_takes_extra_axes_unasked(self):
        self.assertEqual(infer("scale_each", x=(2, 3, 4, 5)), "n=2 c=3 spatial=20")
        self.assertEqual(infer("scale_each", x=(2, 3, 4, 5), scale=(3, 4, 5)), "n=2 c=3 spatial=20")
        with self.refused("the shape (2, 3, 4) of x splits in several ways: pass m= or n="):
            infer("softmax", x=(2, 3, 4))
        for row_max, key in ((2, 3), "m=6 n=4"), ((6,), "m=6 n=4"), ((2,), "m=2 n=12"):
            self.assertEqual(infer("softmax", x=(2, 3, 4), row_max=row_max), key)

    def test_a_choice_of_rank(self):
        for sharing, weight, key in ("by_column", (2, 3), "m=5 n=6"), ("by_element", (5, 3), "m=5 n=3"):
            self.assertEqual(infer("weigh", weight=weight, sharing=sharing, m=5), f"sharing={sharing} {key}")
        with self.refused("the tensors do not tell sharing, m, n"):
            infer("weigh", weight=(2, 3))

    def test_a_product(self):
        self.assertEqual(infer("product", x=(2, 3, 4), weight=(4, 5)), "m=6 k=4 n=5")
        self.assertEqual(infer("product", x=(2, 3, 4), weight=(12, 5)), "m=2 k=12 n=5")
        self.assertEqual(infer("product", x=(2, 4), weight=(4, 2, 3)), "m=2 k=4 n=6")
        x, weight, y = (
            np.arange(8, dtype="f4").reshape(2, 4),
            np.arange(12, dtype="f4").reshape(3, 4),
            np.zeros((2, 3), "f4"),
        )
        PACK.call("product", x=x, weight=weight, y=y, weight_layout="nk")
        np.testing.assert_array_equal(y, x @ weight.T)
        with self.refused("weight has shape (3, 4), but must have (4, 4)", "it took weight_layout=kn"):
            infer("product", x=x, weight=weight)
        with self.refused("the shape (2, 3, 4) of x splits in several ways: pass m= or k="):
            infer("product", x=(2, 3, 4), n=5)
        with self.refused("do not tell n: pass n=", "weight is required"):
            infer("product", x=(2, 4))

    def test_a_known_extent_of_1_needs_no_axis(self):
        self.assertEqual(infer("softmax", x=(4,), m=1), "m=1 n=4")
        with self.refused("x has shape (4,), which is not (2, n)"):
            infer("softmax", x=(4,), m=2)

    def test_a_computed_extent_is_checked_and_tells_nothing(self):
        self.assertEqual(infer("window", x=(2, 9), y=(2, 4), s=3, stride=2), "c=2 w=9 s=3 stride=2")
        with self.refused("do not tell s: pass s="):
            infer("window", x=(2, 9), y=(2, 7))
        with self.refused("y has shape (2, 4), but must have (2, 7)", "it took stride=1"):
            infer("window", x=(2, 9), y=(2, 4), s=3)
        weight = np.zeros((3, 2, 18), "u1")
        self.assertEqual(infer("blocks", weight=weight, y=np.zeros((3, 64), "u8")), "n=3 k=64")
        with self.refused("pass n= or k="):
            infer("blocks", weight=weight)

    def test_refusals(self):
        for keywords, message in [
            ({"x": (6,)}, "x has shape (6,), which is not (n, c, spatial)"),
            ({"x": (2, 3, 4), "c": 5}, "x has shape (2, 3, 4), but must have (2, 5, 4)"),
            ({"x": np.zeros((2, 3, 4), "i4")}, "x is i32, but dtype is one of: f16, bf16, f32, f64"),
            ({"x": (2, 3, 4), "dtype": "f64"}, "x is f32, but must be f64"),
            ({"x": (2, 3, 4), "scale": np.zeros(3)}, "param_dtype=f64 must be dtype=f32"),
            ({"x": (2, 3, 4), "layout": "hwcn"}, "layout='hwcn' is not one of the choices: nchw, nhwc"),
            ({"x": (2, 3, 4), "layout": 2}, "layout=2 is not one of the choices"),
            ({"x": (2, 3, 4), "n": -1}, "n=-1 is not a whole number"),
            ({"x": (2, 3, 4), "n": 2.0}, "n=2.0 is not a whole number"),
            ({"x": (2, 3, 4), "n": 2, "N": 2}, "n is given twice"),
            ({"x": (2, 3, 4), "format": "nhwc"}, "the key's fields are: dtype, layout"),
            ({"x": (2, 0, 4)}, "c=0 must be at least 1"),
        ]:
            with self.subTest(message), self.refused(NORM, message):
                infer(NORM, **keywords)


PLANES = (), (4,), (4, 5), (1, 4), (2, 4, 5)
CASES = [(op, "nchw") for op in ("batch_norm_train", "batch_norm_infer", "batch_norm_bwd")]
CASES += [("batch_norm_train", "nhwc")]


def sample_of(layout, plane):
    return (3, *plane) if layout == "nchw" else (*plane, 3)


class BatchNorm(RefusingCase):
    def check_key(self, op, layout, plane, mode, scale):
        x = (2, *sample_of(layout, plane))
        wanted = PACK.plan(op, layout=layout, n=2, c=3, spatial=math.prod(plane), mode=mode).key
        with self.subTest(wanted, x=x, scale=scale):
            self.assertEqual(f"{op} {infer(op, scale=scale, x=x, layout=layout, mode=mode)}", wanted)

    def test_parameters_for_each_channel(self):
        for (op, layout), plane in itertools.product(CASES, PLANES):
            for scale in (3,), (1, *sample_of(layout, [1] * len(plane))):
                self.check_key(op, layout, plane, "spatial", scale)

    def test_parameters_for_each_activation(self):
        for (op, layout), plane in itertools.product(CASES, PLANES):
            sample = sample_of(layout, plane)
            for scale in sample, (1, *sample), (math.prod(sample),):
                self.check_key(op, layout, plane, "per_activation", scale)

    def test_a_plan_tells_their_shape(self):
        for fields, shape in [
            ("mode=spatial", (3,)),
            ("mode=spatial layout=nhwc", (3,)),
            ("mode=per_activation", (3, 20)),
            ("mode=per_activation layout=nhwc", (20, 3)),
        ]:
            arguments = PACK.plan(f"batch_norm_train n=2 c=3 spatial=20 {fields}").arguments
            for name in "scale", "bias", "save_mean", "save_inv_std", "running_mean", "running_var":
                self.assertEqual((arguments[name].shape, arguments[name].nbytes), (shape, 4 * math.prod(shape)))

    def test_the_mode_and_the_order_are_not_guessed(self):
        with self.refused("scale has shape (3, 4, 5), but must have (3,)", "mode=spatial"):
            infer("batch_norm_train", x=(2, 3, 4, 5), scale=(3, 4, 5))
        with self.refused("scale has shape (3, 4, 5), but must have (20, 3)"):
            infer("batch_norm_train", x=(2, 4, 5, 3), scale=(3, 4, 5), layout="nhwc", mode="per_activation")


unittest.main()
