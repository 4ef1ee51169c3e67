"""test_norm_values.py PACK: instance norm through `kiln run`, against NumPy in f64 and against known answers.

`kiln verify` compares the kernels with the project's own reference on tame data. This is the independent check, and
has the data on which careless statistics go wrong.
"""

import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

PACK = sys.argv.pop(1)
RANDOM = np.random.default_rng(1)


def run(key, outputs, **inputs):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = ["kiln", "run", PACK, key]
        for argument, value in inputs.items():
            if isinstance(value, np.ndarray):
                np.save(folder / f"{argument}.npy", value)
                value = folder / f"{argument}.npy"
            command.append(f"{argument}={value}")
        for argument in outputs:
            command += ["--out", f"{argument}={folder}/out_{argument}.npy"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=60)
        return [np.load(folder / f"out_{argument}.npy") for argument in outputs]


def forward(x, layout="nchw", **inputs):
    """y for an x that is [n, c, spatial], whatever layout the kernel is given."""
    n, c, spatial = x.shape
    axes = (0, 1, 2) if layout == "nchw" else (0, 2, 1)
    key = f"instance_norm_fwd dtype=f{8 * x.itemsize} layout={layout} n={n} c={c} spatial={spatial}"
    return run(key, ["y"], x=np.ascontiguousarray(x.transpose(axes)), **inputs)[0].transpose(axes)


def normalised(x):
    x = x.astype(np.float64)
    return (x - x.mean(2, keepdims=True)) / np.sqrt(x.var(2, keepdims=True) + 1e-5)


def f32(*values):
    return np.array(values, np.float32)


def normal(*shape, dtype=np.float32):
    return RANDOM.standard_normal(shape).astype(dtype)


class InstanceNorm(unittest.TestCase):
    def assert_close(self, actual, expected, tolerance):
        expected = np.asarray(expected, np.float64).ravel()
        self.assertLessEqual(np.linalg.norm(actual.ravel() - expected) / np.linalg.norm(expected), tolerance)

    def test_forward_with_every_argument(self):
        x, residual, old = (normal(3, 16, 50) for _ in range(3))
        scale, bias, mean, variance = (normal(16) for _ in range(4))
        outputs = run(
            "instance_norm_fwd n=3 c=16 spatial=50 act=gelu",
            ["y", "save_mean", "save_inv_std", "running_mean", "running_var"],
            **dict(x=x, residual=residual, y=old, scale=scale, bias=bias, running_mean=mean, running_var=variance),
            **dict(alpha=1.5, beta=-0.5, momentum=0.25),
        )
        inner = 1.5 * (scale[:, None] * normalised(x) + bias[:, None]) - 0.5 * old + residual
        x = x.astype(np.float64)
        expected = [
            inner * (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2,
            x.mean(2),
            1 / np.sqrt(x.var(2) + 1e-5),
            0.75 * mean + 0.25 * x.mean(2).mean(0),
            0.75 * variance + 0.25 * x.var(2, ddof=1).mean(0),
        ]
        for actual, wanted in zip(outputs, expected, strict=True):
            self.assert_close(actual, wanted, 1e-5)

    def test_backward_is_the_derivative_of_forward(self):
        x, dy, direction = (normal(2, 4, 30, dtype=np.float64) for _ in range(3))
        scale = normal(4, dtype=np.float64)
        key = "instance_norm_bwd dtype=f64 n=2 c=4 spatial=30"
        dx, dscale, dbias = run(key, ["dx", "dscale", "dbias"], x=x, dy=dy, scale=scale)
        up, down = ((dy * scale[:, None] * normalised(x + step * direction)).sum() for step in (1e-5, -1e-5))
        self.assert_close((dx * direction).sum(), (up - down) / 2e-5, 1e-7)
        self.assert_close(dscale, (dy * normalised(x)).sum((0, 2)), 1e-12)
        self.assert_close(dbias, dy.sum((0, 2)), 1e-12)

    def test_hard_planes(self):
        """One of each in a tensor, so that a NaN that strays into a neighbouring plane shows too."""
        for layout in ("nchw", "nhwc"):
            for spatial in (49, 3136, 1000003):
                with self.subTest(layout=layout, spatial=spatial):
                    x, bias = normal(1, 8, spatial), normal(8)
                    x[0, 0] += 1e4
                    x[0, 1] = 1000.1
                    x[0, 2, -1] = np.nan
                    x[0, 3, 0] = 1e4
                    x[0, 4, 0] = np.inf
                    x[0, 5] = 1e30
                    x[0, 6] += np.linspace(-100, 100, spatial)
                    y = forward(x, layout, bias=bias)[0]
                    for plane, tolerance in ((0, 2e-3), (3, 1e-5), (6, 1e-5), (7, 1e-5)):
                        self.assert_close(y[plane] - bias[plane], normalised(x[:, [plane]]), tolerance)
                    self.assertTrue((y[1] == bias[1]).all() and (y[5] == bias[5]).all())
                    self.assertTrue(np.isnan(y[[2, 4]]).all())

    def test_backward_finds_the_statistics_of_hard_planes(self):
        for spatial in (49, 3136, 1000003):
            x, dy = normal(1, 3, spatial), normal(1, 3, spatial)
            x[0, 0] += 1e4
            x[0, 1] = 1000.1
            x[0, 2, 0] = 1e4
            (dx,) = run(f"instance_norm_bwd n=1 c=3 spatial={spatial}", ["dx"], x=x, dy=dy)
            xhat, deviation = normalised(x), np.sqrt(x.astype(np.float64).var(2, keepdims=True) + 1e-5)
            rest = dy - dy.mean(2, np.float64, keepdims=True) - xhat * (dy * xhat).mean(2, keepdims=True)
            for plane, tolerance in enumerate((2e-3, 1e-5, 1e-5)):
                self.assert_close(dx[0, plane], (rest / deviation)[0, plane], tolerance)

    def test_two_close_values(self):
        self.assert_close(forward(f32([[10000, 10001]])), [-0.99998, 0.99998], 1e-5)

    def test_squares_beyond_f16(self):
        self.assertEqual(forward(np.array([[[-300, 300]]], np.float16)).ravel().tolist(), [-1, 1])

    def test_nan_passes_every_activation(self):
        for act in ("relu", "relu6", "leaky_relu", "silu", "gelu"):
            (y,) = run(f"instance_norm_fwd n=1 c=1 spatial=2 act={act}", ["y"], x=f32(0, 1), residual=f32(np.nan, 0))
            self.assertEqual(np.isnan(y).ravel().tolist(), [True, False], act)

    def test_small_gradient(self):
        key = "instance_norm_bwd n=1 c=1 spatial=3"
        outputs = run(key, ["dx", "dscale", "dbias"], x=f32(0, 1, 2), dy=f32(1, 0, 0))
        self.assert_close(np.concatenate(outputs, None), [0.20413, -0.40825, 0.20411, -1.22474, 1], 1e-5)

    def test_running_statistics(self):
        for x, expected in (([0, 2], [0.1, 1.1]), ([3], [0.3, 0.9])):
            key = f"instance_norm_fwd n=1 c=1 spatial={len(x)}"
            names = ["y", "running_mean", "running_var"]
            _, mean, variance = run(key, names, x=f32(*x), running_mean=f32(0), running_var=f32(1))
            self.assert_close(np.concatenate([mean, variance]), expected, 1e-6)

    def test_empty_batch(self):
        key = "n=0 c=1 spatial=5"
        _, mean = run(f"instance_norm_fwd {key}", ["y", "running_mean"], x=f32(), running_mean=f32(7))
        dscale, dbias = run(f"instance_norm_bwd {key}", ["dscale", "dbias"], x=f32(), dy=f32())
        self.assertEqual([mean[0], dscale[0], dbias[0]], [7, 0, 0])


if __name__ == "__main__":
    unittest.main()
