"""test_conv2d_pytorch.py PACK [--emulate] [--table CSV] [-k PATTERN]: a table's layers beside PyTorch's.

The table is the workload's by default. Each row goes through every combination of op, type, math and layout that PACK
has, with a bias and without. A row that the pack does not serve is reported as skipped. PyTorch works in f64, on the
same inputs.
"""

import argparse
import csv
import math
import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # for kiln_run
import kiln
import torch
from kiln_run import OPTIONS
from layers import FACTORS, OUTPUTS, VARIANTS, Layer, kind_of

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("--table", type=Path, default=Path(__file__).parent / "../../bench/workloads/conv2d.csv")
arguments, sys.argv[1:] = parser.parse_known_args()

PACK = kiln.open(OPTIONS.pack, emulate=OPTIONS.emulate)
DEVICE = "cpu" if OPTIONS.emulate else "cuda"
TYPES = dict(f16=torch.float16, bf16=torch.bfloat16, f32=torch.float32, f64=torch.float64)
TOLERANCES = dict(f16=1e-3, bf16=5e-3, f32=1e-5, f64=1e-12)
KINDS = {kind_of(variant) for variant in VARIANTS if variant["kind"] in ("general", "specialised")}
SHARES = []  # each error, over its tolerance

torch.backends.cudnn.enabled = False  # it would take longer to choose and load its kernels than PyTorch's own to run


def read_layers():
    with arguments.table.open(newline="") as file:
        rows = list(csv.DictReader(file))
    return [Layer(**{name: int(row[name]) for name in Layer._fields if row.get(name)}) for row in rows]


def draw_inputs(layer, dtype):
    """The factors, and by output the biases, whose values are exact in every type."""
    torch.manual_seed(1)
    deviations = dict(x=1, dy=1, weight=math.prod(layer.shape_of("weight")[1:]) ** -0.5)
    inputs = {name: size * torch.randn(layer.shape_of(name), device=DEVICE) for name, size in deviations.items()}
    biases = dict(y=layer.k, dx=layer.c)
    return (
        {name: tensor.to(TYPES[dtype]) for name, tensor in inputs.items()},
        {name: torch.randint(-64, 64, (count,), device=DEVICE) / 32 for name, count in biases.items()},
    )


def theirs(layer, inputs):
    x, weight, dy = (inputs[name].double() for name in ("x", "weight", "dy"))
    x, weight = x.detach().requires_grad_(), weight.detach().requires_grad_()
    y = torch.nn.functional.conv2d(
        torch.nn.functional.pad(x, (0, layer.extra_pad_w, 0, layer.extra_pad_h)),
        weight,
        stride=(layer.stride_h, layer.stride_w),
        padding=(layer.pad_h, layer.pad_w),
        dilation=(layer.dilation_h, layer.dilation_w),
        groups=layer.groups,
    )
    dx, dweight = torch.autograd.grad(y, (x, weight), dy)
    sizes = dy.square().sum((0, 2, 3)).sqrt()
    return dict(y=y.detach(), dx=dx, dweight=dweight, dbias=dy.sum((0, 2, 3)), dbias_terms=sizes)


def in_layout(kind, tensor):
    return tensor.permute(0, 2, 3, 1).contiguous() if kind.layout == "nhwc" else tensor


def unwritten(shape, dtype):
    return torch.full(shape, math.nan, dtype=TYPES[dtype], device=DEVICE)


class Layers(unittest.TestCase):
    def assert_near(self, actual, expected, tolerance, terms=None):
        """As in `kiln verify`: by the relative L2 error, and no element beyond 32 tolerances of its size."""
        errors = (actual.double() - expected).abs()
        norm = expected.norm() if terms is None else torch.maximum(expected.norm(), terms.norm())
        sizes = torch.maximum(expected.abs(), norm / expected.numel() ** 0.5)
        share, worst = (torch.stack([errors.norm() / norm, (errors / sizes).max()]) / tolerance).tolist()
        self.assertLessEqual(share, 1, "the error, in tolerances")
        self.assertLessEqual(worst, 32, "the worst element's error, in tolerances")
        SHARES.append(share)

    def check_pass(self, kind, plan, inputs, biases, results):
        name = OUTPUTS[kind.op]
        factors = {factor: in_layout(kind, inputs[factor]) for factor in FACTORS[kind.op]}
        tolerance = 1e-3 if (kind.out_dtype, kind.math) == ("f32", "tensor") else TOLERANCES[kind.out_dtype]

        def run(**others):
            output = in_layout(kind, unwritten(results[name].shape, kind.out_dtype))
            plan(**factors, **{name: output}, **others)
            return output.permute(0, 3, 1, 2) if kind.layout == "nhwc" else output

        output = run()
        self.assert_near(output, results[name], tolerance)
        self.assertTrue(torch.equal(run(), output), "a second run gives other values")
        if kind.op == "conv2d_wgrad":
            dbias = unwritten(results["dbias"].shape, kind.param_dtype)
            self.assert_near(run(dbias=dbias), results[name], tolerance)
            self.assert_near(dbias, results["dbias"], TOLERANCES[kind.param_dtype], results["dbias_terms"])
        else:
            output = run(bias=biases[name].to(TYPES[kind.param_dtype]))
            self.assert_near(output, results[name] + biases[name][:, None, None], tolerance)

    def check_type(self, dtype):
        kinds = sorted(kind for kind in KINDS if kind.dtype == dtype and kind.is_plain)
        if not kinds:
            self.skipTest(f"the pack has no convolution of {dtype}")
        for layer in read_layers():
            inputs, biases = draw_inputs(layer, dtype)
            results = theirs(layer, inputs)
            for kind in kinds:
                with self.subTest(kind.key(layer)):
                    try:
                        plan = PACK.plan(kind.key(layer))
                    except kiln.NotFoundError:
                        self.skipTest("the pack does not serve it")
                    self.check_pass(kind, plan, inputs, biases, results)

    def test_bf16(self):
        self.check_type("bf16")

    def test_f16(self):
        self.check_type("f16")

    def test_f32(self):
        self.check_type("f32")

    def test_f64(self):
        self.check_type("f64")


if __name__ == "__main__":
    result = unittest.main(verbosity=2, exit=False).result
    print(f"{len(SHARES)} tensors agree with PyTorch; the worst is at {max(SHARES, default=0):.2f}", end=" ")
    print(f"of its tolerance; {len(result.failures) + len(result.errors)} failed, {len(result.skipped)} skipped")
    sys.exit(not (result.wasSuccessful() and SHARES))
