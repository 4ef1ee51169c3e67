"""Every type, option and argument on tame data, against the oracle.

A reference's results come unrounded, so they are held to f64's tolerance whatever the key.
"""

import itertools
import subprocess

import numpy as np
import oracle
from arrays import Comparison, stored, wide_of, widened
from kiln_run import OPTIONS, run
from norms import BATCH, GRADIENTS, INSTANCE, KERNELS, LAYOUTS, PER_ACTIVATION, REFERENCE, RUNNING, SAVED

F32 = [dict(dtype="f32", layout=layout) for layout in LAYOUTS]
ACTIVATED = [F32[0] | dict(act=act) for act in oracle.ACTIVATIONS if act != "none"]


def type_of(field, key):
    return key.get(field, wide_of(key["dtype"]))


class AnyNorm:
    """A test case adds its `norm`, its `keys`, and `activated` keys for the forward ops."""

    shape = 3, 16, 50

    def check(self, op, key, inputs, outputs=None, runs=(KERNELS, REFERENCE)):
        """Without `outputs`, all of them."""
        if op == "backward":
            key = {field: value for field, value in key.items() if field != "stat_dtype"}
            expected = oracle.backward(self.norm.axes, **inputs)
        elif op == "train":
            expected = oracle.train(self.norm.axes, key.get("act", "none"), **inputs)
        else:
            expected = oracle.infer(key.get("act", "none"), **inputs)
        outputs = outputs or list(expected)
        for flags in runs:
            with self.subTest(op=op, key=key, shape=inputs["x"].shape, flags=flags, inputs=list(inputs)):
                for name, actual in self.norm.run(op, outputs, flags, key=key, **inputs).items():
                    self.assertTrue(flags == KERNELS or actual.dtype == np.float64, name)
                    self.assert_close(actual, expected[name], name=name)

    def data(self, key, shape):
        """dy follows x, so that the terms of the parameters' gradients do not cancel."""
        x = self.normal(shape, key["dtype"], mean=1)
        return x, stored(widened(x) + self.normal(shape), key["dtype"])

    def running(self, key, shape):
        return {name: self.uniform(self.norm.parameter_shape(shape), type_of("stat_dtype", key)) for name in RUNNING}

    def parameters(self, key, shape, *names):
        shape = self.norm.parameter_shape(shape)
        return {name: self.normal(shape, type_of("param_dtype", key), deviation=3) for name in names}

    def forward_inputs(self, key, shape):
        """All that training and inference share."""
        tensors = {name: self.normal(shape, key["dtype"], mean=1) for name in ("x", "y", "residual")}
        tensors |= self.parameters(key, shape, "scale", "bias") | self.running(key, shape)
        return tensors | dict(eps=0.03, alpha=1.4, beta=-0.6, slope=0.2)

    def backward_inputs(self, key, shape):
        """All but the saved statistics."""
        x, dy = self.data(key, shape)
        tensors = dict(x=x, dy=dy, dx=self.normal(shape, key["dtype"]))
        tensors |= self.parameters(key, shape, "scale", "dscale", "dbias")
        return tensors | dict(eps=0.03, alpha=1.4, beta=-0.6, param_alpha=0.3, param_beta=1.7)

    def saved(self, key, shape):
        """Not those of x, so that it shows if they are ignored."""
        return {name: self.uniform(self.norm.saved_shape(shape), wide_of(key["dtype"])) for name in SAVED}

    def test_training(self):
        for key in self.keys + self.activated:
            every = self.forward_inputs(key, self.shape)
            self.check("train", key, dict(x=every["x"]), ["y"])
            self.check("train", key, every | dict(momentum=0.3))

    def test_backward(self):
        for key in self.keys:
            every = self.backward_inputs(key, self.shape)
            for inputs in (dict(x=every["x"], dy=every["dy"]), every, every | self.saved(key, self.shape)):
                self.check("backward", key, inputs)

    def test_each_optional_output_alone(self):
        key = self.keys[0]
        x, dy = self.data(key, self.shape)
        for name in SAVED:
            self.check("train", key, dict(x=x), ["y", name])
        for name, old in self.running(key, self.shape).items():
            self.check("train", key, {"x": x, name: old}, ["y", name])
        for name in GRADIENTS:
            self.check("backward", key, dict(x=x, dy=dy), [name])

    def test_each_beta_of_0_leaves_its_outputs_unread(self):
        """They start as NaN, while the other beta's outputs have old content."""
        key = self.keys[0]
        for left_out in (("beta", "dx"), ("param_beta", "dscale", "dbias")):
            every = self.backward_inputs(key, self.shape)
            self.check("backward", key, {name: a for name, a in every.items() if name not in left_out})
        self.check("train", key, dict(x=every["x"], alpha=1.4, beta=0), ["y"])

    def test_momentum_at_its_ends(self):
        for momentum in (0, 1):
            self.check("train", self.keys[0], self.forward_inputs(self.keys[0], self.shape) | dict(momentum=momentum))

    def test_the_oracles_backward_is_the_derivative_of_its_forward(self):
        x, dy, direction = (self.normal(self.shape, "f64") for _ in range(3))
        axes, scale = self.norm.axes, self.normal(self.norm.parameter_shape(self.shape), "f64")
        dx = oracle.backward(axes, x=x, dy=dy, scale=scale)["dx"]
        up, down = ((dy * oracle.train(axes, x=x + step * direction, scale=scale)["y"]).sum() for step in (1e-6, -1e-6))
        self.assert_close((dx * direction).sum(), (up - down) / 2e-6, 1e-7)


class AnyBatchNorm(AnyNorm):
    """A test case also adds `awkward_shapes`, which its f32 keys take."""

    shape = 7, 16, 50

    def test_inference(self):
        for key in self.keys + self.activated:
            every = self.forward_inputs(key, self.shape)
            self.check("infer", key, {name: every[name] for name in ("x", *RUNNING)})
            self.check("infer", key, every)

    def test_three_steps_and_then_inference(self):
        """The kernels and the oracle each carry their own running statistics from step to step."""
        for key in self.keys:
            with self.subTest(key=key):
                parameters = self.parameters(key, self.shape, "scale", "bias")
                ours = theirs = self.running(key, self.shape)
                for step in range(3):
                    inputs = dict(x=self.normal(self.shape, key["dtype"], step, 1 + step), momentum=0.3, **parameters)
                    ours = self.norm.run("train", ["y", *RUNNING], key=key, **inputs, **ours)
                    theirs = oracle.train(self.norm.axes, **inputs, **theirs)
                    for name, actual in ours.items():
                        self.assert_close(actual, theirs[name], name=f"{name} in step {step}")
                    ours, theirs = ({name: results[name] for name in RUNNING} for results in (ours, theirs))
                self.check("infer", key, dict(x=inputs["x"], **parameters, **ours), runs=[KERNELS])

    def awkward_cases(self):
        return itertools.product((key for key in self.keys if key in F32), self.awkward_shapes)

    def test_forward_on_awkward_shapes(self):
        for (key, shape), op in itertools.product(self.awkward_cases(), ("train", "infer")):
            self.check(op, key, self.forward_inputs(key, shape), runs=[KERNELS])

    def test_backward_on_awkward_shapes(self):
        for key, shape in self.awkward_cases():
            every = self.backward_inputs(key, shape)
            for inputs in (every, every | self.saved(key, shape)):
                self.check("backward", key, inputs, runs=[KERNELS])


class InstanceNorm(AnyNorm, Comparison):
    norm, activated = INSTANCE, ACTIVATED
    keys = [
        *F32,
        *(dict(dtype=dtype, layout=layout) for dtype in ("f16", "f64") for layout in LAYOUTS),
        dict(dtype="bf16", layout="nchw"),
        dict(dtype="bf16", layout="nhwc", param_dtype="bf16", stat_dtype="bf16"),
    ]


class BatchNorm(AnyBatchNorm, Comparison):
    norm, activated = BATCH, ACTIVATED
    keys = [
        *F32,
        dict(dtype="f16", layout="nchw"),
        dict(dtype="bf16", layout="nhwc", param_dtype="bf16"),
        dict(dtype="f64", layout="nhwc"),
    ]
    awkward_shapes = [
        *((n, c, 1) for n, c in ((2, 40), (3, 1001), (700, 64), (5001, 1), (5000, 3), (5001, 3))),
        *((n, c, 1001) for n, c in ((5, 1), (4, 3), (5, 3), (67, 2))),
        *((67, 12, spatial) for spatial in (2, 3, 9, 49)),
    ]

    def test_in_place(self):
        """Only `kiln verify` can give two arguments one address. The other tests vouch for its reference."""
        shapes = dict(n=5, c=8, spatial=36), dict(n=40, c=3, spatial=3)
        keys = [BATCH.key(op, **key, **shape) for op, key, shape in itertools.product(BATCH.ops, F32, shapes)]
        command = ["kiln", "verify", OPTIONS.pack, *keys, *["--emulate"] * OPTIONS.emulate]
        result = subprocess.run(command, capture_output=True, text=True, timeout=600)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)


class PerActivation(AnyBatchNorm, Comparison):
    norm, activated = PER_ACTIVATION, []
    keys = [F32[0], dict(dtype="f16", layout="nhwc", stat_dtype="f16")]
    awkward_shapes = [(2, 3, 49), (1001, 1, 3), (33, 5, 1)]


class ColumnSum(Comparison):
    def test_the_reference(self):
        for dtype in ("f16", "f32", "f64"):
            x, bias = self.normal((300, 7), dtype), self.normal(7, wide_of(dtype))
            key, sums = f"column_sum dtype={dtype} m=300 n=7", widened(x).sum(0)
            self.assert_close(*run(key, ["y"], REFERENCE, x=x), sums, 1e-12)
            self.assert_close(*run(key, ["y"], REFERENCE, x=x, bias=bias, scale=2.5), 2.5 * sums + bias, 1e-12)
