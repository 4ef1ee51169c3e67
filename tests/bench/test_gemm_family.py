import unittest
from dataclasses import replace
from importlib.util import find_spec
from types import SimpleNamespace
from unittest.mock import patch

from layers import Key

if not find_spec("torch"):
    raise unittest.SkipTest("it needs PyTorch")

import contenders
import torch
from batches import try_batches
from families import gemm

SUMS = {"gemm_fwd": "mk,{}->mn", "gemm_dx": "mn,{}->mk", "gemm_dw": "mk,mn->{}"}


def key(op, layout="nk"):
    return Key.parse(f"{op} dtype=f32 math=strict m=3 k=5 n=4 weight_layout={layout} out_dtype=f32")


class Plan:
    """Stands in for Kiln. `disturb` gets each result, and may change it."""

    workspace_bytes = 0

    def __init__(self, text, disturb):
        self.arguments = {"y": SimpleNamespace(shape=Key.parse(text).sizes("m", "n"), dtype="f32")}
        self.disturb = disturb

    def __call__(self, x, weight, y, workspace):
        y.copy_(sum(x[:, [i]] * weight[:, i] for i in range(x.shape[1])))
        self.disturb(y)


@patch.object(gemm, "DEVICE", "cpu")
@patch.object(contenders, "DEVICE", "cpu")
class Gemm(unittest.TestCase):
    def changed(self, disturb):
        pack = SimpleNamespace(plan=lambda text: Plan(text, disturb))
        (trial,) = try_batches(replace(gemm.FAMILY, peers=lambda _: {}), key("gemm_fwd"), pack, [])
        return trial.changed

    def test_the_formula_of_each_pass_and_layout(self):
        for op, layout in ((op, layout) for op in SUMS for layout in ("kn", "nk")):
            with self.subTest(op=op, layout=layout):
                given = gemm.inputs(key(op, layout))
                (output,) = gemm.formula(key(op, layout), given).values()
                torch.testing.assert_close(output, torch.einsum(SUMS[op].format(layout), *given.values()))

    def test_one_bit_of_one_row_is_noticed(self):
        def flip_a_bit(y):
            if len(y) in (7, 4096):
                y.view(torch.int32)[-1, 0] ^= 1

        self.assertEqual(self.changed(flip_a_bit), (7, 4096))

    def test_wrong_rows_do_not_count_as_kept(self):
        with self.assertRaisesRegex(ArithmeticError, "y has a relative error"):
            self.changed(torch.Tensor.zero_)
