"""test_norm_values.py PACK [--emulate]: instance norm against NumPy in f64 and against known answers.

`kiln verify` compares the kernels with the project's own reference on tame data. This checks both independently, and
has the data on which careless statistics go wrong. PACK is built from values.yaml.
"""

import itertools
import math
import sys
import unittest
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parent.parent))
from kiln_run import OPTIONS, run

RANDOM = np.random.default_rng(1)
LAYOUTS = ("nchw", "nhwc")
KERNELS, REFERENCE = (), ("--reference",)
DATA = {"x", "y", "residual", "dx", "dy"}  # here always [n, c, spatial], whatever layout the kernel is given
STORAGE = {"f16": np.float16, "bf16": np.uint16, "f32": np.float32, "f64": np.float64}
TOLERANCES = {np.float16: 1e-3, np.uint16: 5e-3, np.float32: 1e-5, np.float64: 1e-12}
DEFAULTS = dict(eps=1e-5, momentum=0.1, alpha=1, beta=0, slope=0.01, param_alpha=1, param_beta=0)
ACTIVATIONS = {
    "none": lambda v, slope: v,
    "relu": lambda v, slope: np.maximum(v, 0),
    "relu6": lambda v, slope: np.clip(v, 0, 6),
    "leaky_relu": lambda v, slope: np.where(v < 0, slope * v, v),
    "silu": lambda v, slope: v / (1 + np.exp(-v)),
    "gelu": lambda v, slope: v * (1 + np.vectorize(math.erf)(v / math.sqrt(2))) / 2,
}

# With three multiprocessors, a plane of 200003 is larger than the chip, and part of it is read twice.
PLANES = [(49, KERNELS), (3136, KERNELS), (1000003, KERNELS)]
if OPTIONS.emulate:
    PLANES += [(spatial, ("--multiprocessors", "3")) for spatial in (20001, 200003)]


def norm(direction, outputs, flags=KERNELS, *, layout="nchw", key=None, **inputs):
    """The outputs by name. Those that have no old content start as NaN."""
    x = inputs["x"]
    n, c, spatial = x.shape
    fields = dict(dtype=name_of(x), layout=layout, n=n, c=c, spatial=spatial) | (key or {})
    wide = wide_of(fields["dtype"])
    for name in set(outputs) - set(inputs):
        if name in DATA:
            inputs[name] = stored(np.full(x.shape, np.nan), fields["dtype"])
        elif name.startswith("save_"):
            inputs[name] = stored(np.full((n, c), np.nan), wide)
        else:
            inputs[name] = stored(np.full(c, np.nan), fields.get("param_dtype", wide))

    def swapped(arrays):
        return {name: a.swapaxes(1, 2) if name in DATA and layout == "nhwc" else a for name, a in arrays}

    text = " ".join([f"instance_norm_{direction}", *(f"{name}={value}" for name, value in fields.items())])
    return swapped(zip(outputs, run(text, outputs, flags, **swapped(inputs.items())), strict=True))


def name_of(array):
    return next(name for name, dtype in STORAGE.items() if array.dtype == dtype)


def wide_of(dtype):
    return "f64" if dtype == "f64" else "f32"


def stored(values, dtype):
    if dtype == "bf16":
        return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return values.astype(STORAGE[dtype])


def widened(values):
    values = np.asarray(values)
    if values.dtype == np.uint16:
        values = (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float64)


def normal(*shape, dtype="f32", mean=0, deviation=1):
    return stored(RANDOM.normal(mean, deviation, shape), dtype)


def f32(*values):
    return np.array(values, np.float32)


def as_seen(inputs):
    """In f64, with the default scalars, and with all scalars rounded to the wide type."""
    wide = STORAGE[wide_of(name_of(inputs["x"]))]
    return {name: widened(wide(a) if np.isscalar(a) else a) for name, a in (DEFAULTS | inputs).items()}


def forward_formula(act="none", **inputs):
    given = dict(scale=np.ones(1), bias=np.zeros(1), y=0, residual=0, running_mean=0, running_var=0) | as_seen(inputs)
    x, momentum = given["x"], given["momentum"]
    mean, inv_std = x.mean(2), 1 / np.sqrt(x.var(2) + given["eps"])
    result = given["scale"][:, None] * (x - mean[..., None]) * inv_std[..., None] + given["bias"][:, None]
    return dict(
        y=ACTIVATIONS[act](given["alpha"] * result + given["beta"] * given["y"] + given["residual"], given["slope"]),
        save_mean=mean,
        save_inv_std=inv_std,
        running_mean=(1 - momentum) * given["running_mean"] + momentum * mean.mean(0),
        running_var=(1 - momentum) * given["running_var"] + momentum * x.var(2, ddof=1).mean(0),
    )


def backward_formula(**inputs):
    given = dict(scale=np.ones(1), dx=0, dscale=0, dbias=0) | as_seen(inputs)
    x, dy = given["x"], given["dy"]
    inv_std = given.get("save_inv_std", 1 / np.sqrt(x.var(2) + given["eps"]))[..., None]
    xhat = (x - given.get("save_mean", x.mean(2))[..., None]) * inv_std
    rest = dy - dy.mean(2, keepdims=True) - xhat * (dy * xhat).mean(2, keepdims=True)
    return dict(
        dx=given["alpha"] * given["scale"][:, None] * inv_std * rest + given["beta"] * given["dx"],
        dscale=given["param_alpha"] * (dy * xhat).sum((0, 2)) + given["param_beta"] * given["dscale"],
        dbias=given["param_alpha"] * dy.sum((0, 2)) + given["param_beta"] * given["dbias"],
    )


class Comparison(unittest.TestCase):
    def assert_close(self, actual, expected, tolerance):
        actual, expected = widened(actual), np.broadcast_to(widened(expected), np.shape(actual))
        self.assertLessEqual(np.linalg.norm(actual - expected), tolerance * np.linalg.norm(expected))

    def assert_same(self, actual, expected):
        np.testing.assert_array_equal(actual, expected)


class Formulas(Comparison):
    """On tame data. A reference's results come unrounded, so they are held to f64's tolerance whatever the key."""

    SHAPE = n, c, spatial = 3, 16, 50
    TYPES = [
        *(dict(dtype=dtype, layout=layout) for dtype in ("f16", "f32", "f64") for layout in LAYOUTS),
        dict(dtype="bf16", layout="nchw"),
        dict(dtype="bf16", layout="nhwc", param_dtype="bf16"),
    ]

    def check(self, direction, key, outputs, inputs, expected):
        for flags in (KERNELS, REFERENCE):
            with self.subTest(key=key, flags=flags, outputs=outputs, inputs=list(inputs)):
                for name, actual in norm(direction, outputs, flags, layout=key["layout"], key=key, **inputs).items():
                    self.assertTrue(flags == KERNELS or actual.dtype == np.float64, name)
                    self.assert_close(actual, expected[name], TOLERANCES[actual.dtype.type])

    def test_forward(self):
        activations = [dict(dtype="f32", layout="nchw", act=act) for act in ACTIVATIONS if act != "none"]
        for key in self.TYPES + activations:
            dtype, act = key["dtype"], key.get("act", "none")
            narrow = key.get("param_dtype", wide_of(dtype))
            key = key | dict(stat_dtype=narrow)
            bare = dict(x=normal(*self.SHAPE, dtype=dtype, mean=1))
            every = bare | {name: normal(*self.SHAPE, dtype=dtype) for name in ("y", "residual")}
            every |= {name: normal(self.c, dtype=narrow, deviation=3) for name in ("scale", "bias")}
            every |= {name: normal(self.c, dtype=narrow, mean=3) for name in ("running_mean", "running_var")}
            every |= dict(eps=0.03, momentum=0.3, alpha=1.4, beta=-0.6, slope=0.2)
            self.check("fwd", key, ["y"], bare, forward_formula(act, **bare))
            expected = forward_formula(act, **every)
            self.check("fwd", key, list(expected), every, expected)

    def test_backward(self):
        for key in self.TYPES:
            dtype, wide = key["dtype"], wide_of(key["dtype"])
            bare = {name: normal(*self.SHAPE, dtype=dtype, mean=1) for name in ("x", "dy")}
            every = bare | dict(dx=normal(*self.SHAPE, dtype=dtype))
            every |= {name: normal(self.c, dtype=key.get("param_dtype", wide)) for name in ("scale", "dscale", "dbias")}
            every |= dict(eps=0.03, alpha=1.4, beta=-0.6, param_alpha=0.3, param_beta=1.7)
            # Not those of x, so that it shows if they are ignored.
            saved = every | {name: normal(self.n, self.c, dtype=wide, mean=2) for name in ("save_mean", "save_inv_std")}
            for inputs in (bare, every, saved):
                self.check("bwd", key, ["dx", "dscale", "dbias"], inputs, backward_formula(**inputs))

    def test_each_optional_output_alone(self):
        key = dict(dtype="f32", layout="nchw")
        x, dy, old = normal(*self.SHAPE, mean=1), normal(*self.SHAPE), normal(self.c)
        for name in ("save_mean", "save_inv_std", "running_mean", "running_var"):
            inputs = {"x": x, name: old} if name.startswith("running") else {"x": x}
            self.check("fwd", key, ["y", name], inputs, forward_formula(**inputs))
        for name in ("dx", "dscale", "dbias"):
            self.check("bwd", key, [name], dict(x=x, dy=dy), backward_formula(x=x, dy=dy))

    def test_backward_is_the_derivative_of_forward(self):
        x, dy, direction = (normal(2, 4, 30, dtype="f64") for _ in range(3))
        scale = normal(4, dtype="f64")
        dx = norm("bwd", ["dx"], x=x, dy=dy, scale=scale)["dx"]
        up, down = ((dy * forward_formula(x=x + step * direction, scale=scale)["y"]).sum() for step in (1e-5, -1e-5))
        self.assert_close((dx * direction).sum(), (up - down) / 2e-5, 1e-7)

    def test_the_reference_of_column_sum(self):
        for dtype in ("f16", "f32", "f64"):
            x, bias = normal(300, 7, dtype=dtype), normal(7, dtype=wide_of(dtype))
            key, sums = f"column_sum dtype={dtype} m=300 n=7", widened(x).sum(0)
            self.assert_close(*run(key, ["y"], REFERENCE, x=x), sums, 1e-12)
            self.assert_close(*run(key, ["y"], REFERENCE, x=x, bias=bias, scale=2.5), 2.5 * sums + bias, 1e-12)


class KnownAnswers(Comparison):
    """Small cases on which other libraries have gone wrong."""

    def everywhere(self, check, widths=(1, 8)):
        """Calls check(launch). One channel in nhwc fills no vector, so `launch` also tries eight copies of it."""
        for layout, flags, width in itertools.product(LAYOUTS, (KERNELS, REFERENCE), widths):

            def launch(direction, outputs, layout=layout, flags=flags, width=width, **inputs):
                copies = {name: a.repeat(width, min(a.ndim - 1, 1)) for name, a in inputs.items()}
                return norm(direction, outputs, flags, layout=layout, **copies).values()

            with self.subTest(layout=layout, flags=flags, c=width):
                check(launch)

    def test_two_close_values(self):
        def check(launch):
            self.assert_close(*launch("fwd", ["y"], x=f32([[10000, 10001]])), [-0.99998, 0.99998], 1e-5)

        self.everywhere(check)

    def test_constant_plane(self):
        def check(launch):
            self.assert_same(*launch("fwd", ["y"], x=f32([[1000.1] * 3136])), 0)

        self.everywhere(check)

    def test_squares_beyond_f16(self):
        def check(launch):
            (y,) = launch("fwd", ["y"], x=np.float16([[[-300, 300]]]))
            self.assert_close(y.astype(np.float16), [-1, 1], 0)

        self.everywhere(check)

    def test_small_gradient(self):
        def check(launch):
            dx, dscale, dbias = launch("bwd", ["dx", "dscale", "dbias"], x=f32([[0, 1, 2]]), dy=f32([[1, 0, 0]]))
            results = np.column_stack([dx[0], dscale, dbias])
            self.assert_close(results, [0.20413, -0.40825, 0.20411, -1.22474, 1], 1e-5)

        self.everywhere(check)

    def test_running_variance_is_unbiased(self):
        def check(launch):
            outputs = ["y", "running_mean", "running_var"]
            _, *running = launch("fwd", outputs, x=f32([[0, 2]]), running_mean=f32(0), running_var=f32(1))
            self.assert_close(np.column_stack(running), [0.1, 1.1], 1e-6)

        self.everywhere(check)

    def test_one_value_in_a_plane(self):
        def check(launch):
            outputs = ["y", "running_mean", "running_var"]
            y, *running = launch("fwd", outputs, x=f32([[3]]), running_mean=f32(0), running_var=f32(1))
            self.assert_same(y, 0)
            self.assert_close(np.column_stack(running), [0.3, 0.9], 1e-6)

        self.everywhere(check)

    def test_empty_batch(self):
        def check(launch):
            empty, outputs = np.zeros((0, 1, 5), np.float32), ["y", "running_mean", "running_var"]
            _, *running = launch("fwd", outputs, x=empty, running_mean=f32(7), running_var=f32(3))
            gradients = launch("bwd", ["dscale", "dbias"], x=empty, dy=empty)
            self.assert_close(np.column_stack([*running, *gradients]), [7, 3, 0, 0], 0)

        self.everywhere(check)

    def test_more_samples_than_a_grid_has_rows(self):
        """Only the backward op can be given statistics: with mean 0 and variance 1, every xhat is 0.999995."""

        def check(launch):
            ones = np.ones((65536, 1, 1), np.float32)
            y, mean = launch("fwd", ["y", "save_mean"], x=ones)
            self.assert_same(y, 0)
            self.assert_same(mean, 1)
            saved = dict(save_mean=0 * ones[:, 0], save_inv_std=ones[:, 0] / math.sqrt(1 + 1e-5))
            dx, dscale, dbias = launch("bwd", ["dx", "dscale", "dbias"], x=ones, dy=ones, **saved)
            np.testing.assert_allclose(dx, -(0.999995**3), 1e-6)
            self.assert_close(dscale, 65536 * 0.999995, 1e-5)
            self.assert_same(dbias, 65536)

        self.everywhere(check, widths=[1])


class HardData(Comparison):
    def test_hard_planes(self):
        """One of each in a tensor, so that a NaN that strays into a neighbouring plane shows too."""
        for spatial, flags in PLANES:
            x, bias = normal(1, 8, spatial), normal(8)
            x[0, 0] += 1e4
            x[0, 1] = 1000.1
            x[0, 2, -1] = np.nan
            x[0, 3, 0] = 1e4
            x[0, 4, 0] = np.inf
            x[0, 5] = 1e30
            x[0, 6] += np.linspace(-100, 100, spatial)
            tolerances = {0: 2e-3, 3: 1e-5, 6: 1e-5, 7: 1e-5}
            expected = {plane: forward_formula(x=x[:, [plane]])["y"][0, 0] for plane in tolerances}
            for layout in LAYOUTS:
                with self.subTest(layout=layout, spatial=spatial):
                    y = norm("fwd", ["y"], flags, layout=layout, x=x, bias=bias)["y"][0]
                    for plane, tolerance in tolerances.items():
                        self.assert_close(y[plane] - bias[plane], expected[plane], tolerance)
                    self.assertTrue((y[1] == bias[1]).all() and (y[5] == bias[5]).all())
                    self.assertTrue(np.isnan(y[[2, 4]]).all())

    def test_backward_finds_the_statistics_of_hard_planes(self):
        for spatial, flags in PLANES:
            x, dy = normal(1, 4, spatial), normal(1, 4, spatial)
            x[0, 0] += 1e4
            x[0, 1] = 1000.1
            x[0, 2, 0] = 1e4
            expected = backward_formula(x=x, dy=dy)["dx"][0]
            for layout in LAYOUTS:
                with self.subTest(layout=layout, spatial=spatial):
                    dx = norm("bwd", ["dx"], flags, layout=layout, x=x, dy=dy)["dx"][0]
                    for plane, tolerance in enumerate((2e-3, 1e-5, 1e-5, 1e-5)):
                        self.assert_close(dx[plane], expected[plane], tolerance)

    def test_nan_passes_every_activation(self):
        for act, flags in itertools.product(ACTIVATIONS, (KERNELS, REFERENCE)):
            y = norm("fwd", ["y"], flags, key=dict(act=act), x=f32([[0, 1]]), residual=f32([[np.nan, 0]]))["y"]
            self.assertEqual(np.isnan(y).ravel().tolist(), [True, False], act)


if __name__ == "__main__":
    unittest.main()
