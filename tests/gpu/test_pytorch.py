"""test_pytorch.py PACK [--emulate] [-k PATTERN]: batch norm beside PyTorch's, through the Python package.

A layer trains for three steps and then infers. PyTorch does the same in f64, on the same inputs. PACK is built from
agreement.yaml. The emulator takes only the small shapes.
"""

import argparse
import itertools
import math
import sys
import unittest

import kiln
import torch

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("pack")
parser.add_argument("--emulate", action="store_true")
OPTIONS, sys.argv[1:] = parser.parse_known_args()

PACK = kiln.open(OPTIONS.pack, emulate=OPTIONS.emulate)
DEVICE, MOST_ELEMENTS = ("cpu", 50_000) if OPTIONS.emulate else ("cuda", math.inf)
TYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64}
TOLERANCES = {torch.float16: 1e-3, torch.bfloat16: 5e-3, torch.float32: 1e-5, torch.float64: 1e-12}
EVERY_TYPE = [dict(dtype=dtype, layout=layout) for dtype in TYPES for layout in ("nchw", "nhwc")]
DATA = {"x", "y", "dy", "dx"}
EPS, MOMENTUM = 2**-10, 0.25  # exact in every type

torch.backends.cudnn.enabled = False  # PyTorch's own kernels take every shape, and return the saved statistics


def normal(shape, dtype, mean=0.0, deviation=1.0):
    return (mean + deviation * torch.randn(shape, dtype=torch.float64, device=DEVICE)).to(dtype)


class Ours:
    """Kiln's layer. Data are [n, c, spatial] whatever the layout, and other tensors [1, c, 1] or [1, c, spatial]."""

    def __init__(self, key, shape):
        self.key = key | dict(zip(("n", "c", "spatial"), shape, strict=True))
        self.wide = "f64" if key["dtype"] == "f64" else "f32"
        self.channels = 1, shape[1], shape[2] if key.get("mode") == "per_activation" else 1
        self.scale, self.bias = (normal(self.channels, self.type_of("param_dtype"), 1, 0.25) for _ in range(2))
        mean = torch.zeros(self.channels, dtype=self.type_of("stat_dtype"), device=DEVICE)
        self.running = dict(running_mean=mean, running_var=mean + 1)

    def type_of(self, field):
        return TYPES[self.key.get(field, self.wide)]

    def call(self, op, outputs, in_place=None, **arguments):
        """The outputs by name. They start as NaN, unless they are arguments too, or `in_place` maps them to one."""
        key = self.key | (dict(stat_dtype=None) if op == "batch_norm_bwd" else {})
        plan = PACK.plan(op, **key)
        order = (0, 2, 1) if key["layout"] == "nhwc" else (0, 1, 2)
        tensors = {
            name: tensor.permute(order).clone(memory_format=torch.contiguous_format)
            for name, tensor in arguments.items()
        }
        for name in set(outputs) - set(tensors):
            shape = arguments["x"].shape if name in DATA else self.channels
            dtype = TYPES[plan.arguments[name].dtype]
            tensors[name] = torch.full([shape[axis] for axis in order], math.nan, dtype=dtype, device=DEVICE)
        tensors |= {output: tensors[name] for output, name in (in_place or {}).items()}
        scalars = dict(eps=EPS, momentum=MOMENTUM) if op == "batch_norm_train" else dict(eps=EPS)
        plan(**{name: tensor.view(plan.arguments[name].shape) for name, tensor in tensors.items()}, **scalars)
        return {name: tensors[name].permute(order) for name in outputs}

    def step(self, x, dy, in_place=False, keeps_statistics=True):
        outputs = "y", "save_mean", "save_inv_std", *self.running
        inputs = dict(x=x, scale=self.scale, bias=self.bias, **self.running)
        results = self.call("batch_norm_train", outputs, in_place and dict(y="x"), **inputs)
        self.running = {name: results[name] for name in self.running}
        inputs = dict(x=x, dy=dy, scale=self.scale)
        inputs |= {name: results[name] for name in ("save_mean", "save_inv_std") if keeps_statistics}
        return results | self.call("batch_norm_bwd", ("dx", "dscale", "dbias"), in_place and dict(dx="dy"), **inputs)

    def infer(self, x):
        return self.call("batch_norm_infer", ["y"], x=x, scale=self.scale, bias=self.bias, **self.running)


class Theirs:
    """PyTorch's copy of a layer as it stands. With per_activation, that is a BatchNorm1d of the flattened features."""

    def __init__(self, ours):
        self.parameters = [self.flat_copy(tensor).requires_grad_() for tensor in (ours.scale, ours.bias)]
        self.running = {name: self.flat_copy(tensor) for name, tensor in ours.running.items()}

    @staticmethod
    def flat_copy(tensor):
        return tensor.flatten().to(torch.float64, copy=True)

    def as_input(self, data):
        return data.double().reshape(len(data), len(self.parameters[0]), -1).squeeze(2).detach()

    def forward(self, x, training):
        return torch.nn.functional.batch_norm(x, *self.running.values(), *self.parameters, training, MOMENTUM, EPS)

    def step(self, x, dy):
        """The results, and the size of the terms of those in which terms may cancel."""
        x, dy = self.as_input(x).requires_grad_(), self.as_input(dy)
        y = self.forward(x, training=True)
        dx, dscale, dbias = torch.autograd.grad(y, [x, *self.parameters], dy)
        _, mean, inv_std = torch.native_batch_norm(x.detach(), None, None, None, None, True, MOMENTUM, EPS)
        results = dict(y=y, save_mean=mean, save_inv_std=inv_std, dx=dx, dscale=dscale, dbias=dbias, **self.running)
        return results, dict(dx=(dy.movedim(1, -1) * inv_std * self.parameters[0]).norm().item())

    def infer(self, x):
        return dict(y=self.forward(self.as_input(x), training=False))


class BatchNorm(unittest.TestCase):
    def compare(self, ours, theirs, when, terms=None):
        for name, actual in ours.items():
            expected = theirs[name].detach().reshape(actual.shape)
            size = max(expected.norm().item(), (terms or {}).get(name, 0))
            error = (actual.double() - expected).norm().item() / size
            self.assertLessEqual(error, TOLERANCES[actual.dtype], f"{name} in {when}")
            self.worst = max(self.worst, error / TOLERANCES[actual.dtype])

    def check_layer(self, key, shape):
        """The second step is in place, and the third's backward pass finds the statistics again."""
        dtype, ours = TYPES[key["dtype"]], Ours(key, shape)
        theirs = Theirs(ours)
        for step, options in enumerate(({}, dict(in_place=True), dict(keeps_statistics=False)), 1):
            x = normal(shape, dtype, mean=step + normal(ours.channels, torch.float64, deviation=0.25), deviation=step)
            dy = normal(
                shape, dtype, mean=x / (2 * step)
            )  # follows x, so that dscale's and dbias's terms do not cancel
            expected, terms = theirs.step(x, dy)
            self.compare(ours.step(x, dy, **options), expected, f"step {step}", terms)
        self.compare(ours.infer(x), Theirs(ours).infer(x), "inference")

    def check(self, keys, shapes):
        self.worst = 0
        layers = list(itertools.product(keys, (shape for shape in shapes if math.prod(shape) <= MOST_ELEMENTS)))
        self.assertTrue(layers)
        for key, shape in layers:
            with self.subTest(**key, shape=shape):
                torch.manual_seed(1)
                self.check_layer(key, shape)
        print(f"{self.id()}: {len(layers)} layers; the worst error that passed is {self.worst:.2f} of its tolerance")

    def test_layers_of_resnet50(self):
        planes = (64, 12544), (256, 3136), (128, 784), (256, 196), (1024, 196), (512, 49), (2048, 49)
        self.check(EVERY_TYPE, [(2, 64, 196), *((32, c, spatial) for c, spatial in planes), (256, 64, 3136)])

    def test_rows_of_features(self):
        sizes = (2, 64), (2, 4096), (3, 1001), (256, 100), (4096, 1024), (65537, 24), (1000000, 16), (1000000, 64)
        self.check(EVERY_TYPE, [(n, c, 1) for n, c in sizes])

    def test_few_channels(self):
        sizes = (5, 1001), (1001, 1), (32, 50176), (1000000, 1)
        self.check(EVERY_TYPE, [(n, c, spatial) for c in (1, 3) for n, spatial in sizes])

    def test_odd_and_short_planes(self):
        shapes = (1, 5, 333), (67, 12, 2), (67, 12, 3), (33, 20, 9), (5000, 64, 3), (32, 192, 1225), (3, 7, 1000003)
        self.check(EVERY_TYPE, shapes)

    def test_per_activation(self):
        keys = [dict(dtype=dtype, layout=layout) for dtype, layout in (("f32", "nchw"), ("f16", "nhwc"))]
        shapes = (2, 3, 49), (33, 8, 36), (1001, 1, 3), (32, 64, 3136), (100000, 3, 5)
        self.check([key | dict(mode="per_activation") for key in keys], shapes)

    def test_parameters_and_statistics_in_16_bits(self):
        key = dict(dtype="bf16", layout="nhwc", param_dtype="bf16", stat_dtype="bf16")
        self.check([key], [(4, 64, 49), (32, 256, 3136), (4096, 1024, 1)])

    @unittest.skipIf(OPTIONS.emulate or torch.cuda.mem_get_info()[0] < 30e9, "it needs 30 GB of a GPU's memory")
    def test_more_than_2_to_the_32_elements(self):
        self.worst = 0
        for layout, shape in (
            ("nchw", (5, 64, 3137)),
            ("nchw", (999, 8, 3)),
            ("nhwc", (5, 64, 49)),
            ("nhwc", (8, 3, 49)),
        ):
            with self.subTest(layout=layout, shape=shape):
                self.check_repeated_batch(dict(dtype="bf16", layout=layout), shape, 2**32 // math.prod(shape) + 99)

    def check_repeated_batch(self, key, shape, repeats):
        """Repeating a batch repeats its y and dx, keeps its statistics and multiplies its parameters' gradients."""
        small = Ours(key, shape)
        x = normal(shape, torch.bfloat16, mean=1)
        dy = normal(shape, torch.bfloat16, mean=x / 2)
        inferred, (expected, _) = Theirs(small).infer(x), Theirs(small).step(x, dy)

        order = (0, 2, 1) if key["layout"] == "nhwc" else (0, 1, 2)
        x, dy = (data.permute(order).repeat(repeats, 1, 1) for data in (x, dy))
        out = torch.empty_like(x)

        def call(op, output, **arguments):
            PACK.plan(op, **small.key | dict(n=len(x)))(x=x, eps=EPS, **{output: out.fill_(math.nan)}, **arguments)
            batches = out.view(repeats, -1)
            self.assertTrue(torch.equal(batches.amin(0), batches.amax(0)), f"the repeats of {output} differ")
            return {output: out[-shape[0] :].permute(order)}

        scale, bias = small.scale.flatten(), small.bias.flatten()
        saved = {name: torch.empty_like(scale) for name in ("save_mean", "save_inv_std")}
        sums = {name: torch.empty_like(scale) for name in ("dscale", "dbias")}
        running = {name: tensor.flatten() for name, tensor in small.running.items()}
        self.compare(call("batch_norm_infer", "y", scale=scale, bias=bias, **running), inferred, "inference")
        self.compare(call("batch_norm_train", "y", scale=scale, bias=bias, **saved) | saved, expected, "training")
        dx = call("batch_norm_bwd", "dx", dy=dy, scale=scale, **saved, **sums)
        self.compare(dx | {name: total / repeats for name, total in sums.items()}, expected, "the backward pass")


if __name__ == "__main__":
    unittest.main()
