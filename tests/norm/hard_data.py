"""The data on which careless statistics go wrong.

Each kind has a channel of its own in one tensor, so that a NaN that strays into a neighbour shows too.
"""

import itertools

import numpy as np
import oracle
from arrays import Comparison
from kiln_run import OPTIONS
from norms import BATCH, GRADIENTS, INSTANCE, KERNELS, LAYOUTS, REFERENCE, RUNNING, SAVED

SMALL_CHIP = "--multiprocessors", "3"  # for the emulator: 200003 values a channel do not fit, and some are read twice


class AnyNorm:
    """A test case adds its `norm`, and its `sizes`, each of which is n, spatial and flags."""

    def test_training(self):
        for n, spatial, flags in self.sizes:
            x, bias = self.normal((n, 8, spatial)), self.normal((1, 8, 1))
            x[:, 0] += 1e4
            x[:, 1] = 1000.1
            x[-1, 2, -1] = np.nan
            x[0, 3, 0] = 1e4
            x[0, 4, 0] = np.inf
            x[:, 5] = 1e30
            x[:, 6] += np.linspace(-100, 100, n * spatial).reshape(n, spatial)
            tolerances = {0: 2e-3, 3: 1e-5, 6: 1e-5, 7: 1e-5}
            expected = {channel: oracle.train(self.norm.axes, x=x[:, [channel]])["y"] for channel in tolerances}
            for layout in LAYOUTS:
                with self.subTest(layout=layout, n=n, spatial=spatial):
                    y = self.norm.run("train", ["y"], flags, layout=layout, x=x, bias=bias)["y"]
                    for channel, tolerance in tolerances.items():
                        self.assert_close((y - bias)[:, [channel]], expected[channel], tolerance, f"channel {channel}")
                    self.assertTrue((y == bias)[:, [1, 5]].all())
                    self.assertTrue(np.isnan(y[:, [2, 4]]).all())

    def test_a_large_mean_that_drifts(self):
        n, spatial = 1, 200000
        x = np.float32(1e4 + np.linspace(-1.7, 1.7, n * spatial)).reshape(n, 1, spatial).repeat(4, 1)
        expected = oracle.train(self.norm.axes, x=x)["y"]
        for layout in LAYOUTS:
            y = self.norm.run("train", ["y"], SMALL_CHIP * OPTIONS.emulate, layout=layout, x=x)["y"]
            self.assert_close(y, expected, 2e-3, layout)

    def test_an_outlier_that_a_thread_meets_first(self):
        x = self.normal((1, 64, 8192))
        x[..., 0] = np.geomspace(1e3, 1e6, 64)
        expected = oracle.train(self.norm.axes, x=x)["y"]
        for layout in LAYOUTS:
            y = self.norm.run("train", ["y"], layout=layout, x=x)["y"]
            for channel in range(64):
                self.assert_close(y[:, channel], expected[:, channel], 1e-5, f"{layout}, channel {channel}")

    def test_a_long_sum_of_like_terms(self):
        x, dy = self.normal((1, 1, 1 << 21)), np.full((1, 1, 1 << 21), 0.1, np.float32)
        saved = dict.fromkeys(SAVED, np.float32([[[1]]]))
        flags = ("--multiprocessors", "1") * OPTIONS.emulate
        dbias = self.norm.run("backward", ["dbias"], flags, x=x, dy=dy, **saved)["dbias"]
        self.assert_close(dbias, dy.sum(dtype=np.float64, keepdims=True), 1e-5, "dbias")

    def test_backward_finds_the_statistics(self):
        for n, spatial, flags in self.sizes:
            x, dy = self.normal((n, 4, spatial)), self.normal((n, 4, spatial))
            x[:, 0] += 1e4
            x[:, 1] = 1000.1
            x[0, 2, 0] = 1e4
            expected = oracle.backward(self.norm.axes, x=x, dy=dy)["dx"]
            for layout in LAYOUTS:
                with self.subTest(layout=layout, n=n, spatial=spatial):
                    dx = self.norm.run("backward", ["dx"], flags, layout=layout, x=x, dy=dy)["dx"]
                    for channel, tolerance in enumerate((2e-3, 1e-5, 1e-5, 1e-5)):
                        self.assert_close(dx[:, channel], expected[:, channel], tolerance, f"channel {channel}")

    def test_backward_finds_a_mean_that_f32_cannot_hold(self):
        x, dy = np.float32([[[1000, 1000.001, 1000.003]]]), np.float32([[[1, 0, 2]]])
        expected = oracle.backward(self.norm.axes, x=x, dy=dy)
        found = self.norm.run("backward", ["dx", "dscale"], x=x, dy=dy)
        for name in found:
            self.assert_close(found[name], expected[name], 1e-5, name)

    def test_nan_passes_every_activation(self):
        x, residual, one = np.float32([[[0, 1]]]), np.float32([[[np.nan, 0]]]), np.float32([[[1]]])
        needs = dict(train={}, infer=dict.fromkeys(RUNNING, one))
        ops = [op for op in needs if op in self.norm.ops]
        for op, act, flags in itertools.product(ops, oracle.ACTIVATIONS, (KERNELS, REFERENCE)):
            y = self.norm.run(op, ["y"], flags, key=dict(act=act), x=x, residual=residual, **needs[op])["y"]
            self.assertEqual(np.isnan(y).ravel().tolist(), [True, False], f"{op} with {act}")


class HardInstances(AnyNorm, Comparison):
    norm = INSTANCE
    sizes = [(1, spatial, KERNELS) for spatial in (49, 3136, 1000003)]
    if OPTIONS.emulate:
        sizes += [(1, spatial, SMALL_CHIP) for spatial in (20001, 200003)]


class HardBatches(AnyNorm, Comparison):
    norm = BATCH
    sizes = [(5, 49, KERNELS), (8, 784, KERNELS), (300, 9, KERNELS), (3001, 1, KERNELS)]
    if OPTIONS.emulate:
        sizes += [(5, 4001, SMALL_CHIP), (50, 4000, SMALL_CHIP), (200003, 1, SMALL_CHIP)]
    else:
        sizes += [(32, 3136, KERNELS), (250, 12544, KERNELS), (1000003, 1, KERNELS)]

    # Those in which one vector may hold elements of several channels.
    mingled_shapes = [(40, 3, 1), (6, 3, 49), (8, 3, 49), (9, 8, 3), (4, 8, 36)]

    def assert_spoilt(self, op, outputs, inputs, expected):
        """The outputs are not finite exactly where the oracle's are not, and are right elsewhere."""
        for layout in LAYOUTS:
            with self.subTest(op=op, layout=layout, shape=inputs["x"].shape):
                for name, actual in BATCH.run(op, outputs, layout=layout, **inputs).items():
                    finite = np.isfinite(expected[name])
                    self.assert_same(np.isfinite(actual), finite)
                    self.assert_close(actual[finite], expected[name][finite], name=name)

    def spoilt_data(self, shape):
        """A NaN at the start of a plane and an infinity at the end of one, on each side of the sound channel 1."""
        data = self.normal(shape, mean=1)
        data[-1, 2, 0], data[0, 0, -1] = np.nan, np.inf
        return data

    @np.errstate(invalid="ignore")
    def test_nan_and_infinity_stay_in_their_channels(self):
        for shape in self.mingled_shapes:
            inputs = {name: self.uniform(BATCH.parameter_shape(shape)) for name in RUNNING}
            inputs["x"] = spoilt = self.spoilt_data(shape)
            self.assert_spoilt("train", ["y", *SAVED, *RUNNING], inputs, oracle.train(BATCH.axes, **inputs))
            sound = np.nan_to_num(spoilt, posinf=0) + self.normal(shape)
            for inputs in (dict(x=spoilt, dy=sound), dict(x=sound, dy=spoilt)):
                self.assert_spoilt("backward", GRADIENTS, inputs, oracle.backward(BATCH.axes, **inputs))

    def test_in_inference_they_stay_in_their_elements(self):
        for shape in self.mingled_shapes:
            inputs = {name: self.uniform(BATCH.parameter_shape(shape)) for name in RUNNING}
            inputs["x"] = self.spoilt_data(shape)
            self.assert_spoilt("infer", ["y"], inputs, oracle.infer(**inputs))

    def test_inference_subtracts_the_mean_first(self):
        """Folded into one multiplication and one addition, it would not give exactly `bias` where x is the mean."""
        inputs = {name: self.uniform((1, 8, 1)) for name in ("scale", "bias", "running_var")}
        inputs |= dict(x=self.normal((5, 8, 36), mean=1e4), running_mean=self.normal((1, 8, 1), mean=1e4))
        inputs["x"][:1] = inputs["running_mean"]
        for layout in LAYOUTS:
            with self.subTest(layout=layout):
                y = BATCH.run("infer", ["y"], layout=layout, **inputs)["y"]
                self.assert_close(y, oracle.infer(**inputs)["y"])
                self.assertTrue((y[:1] == inputs["bias"]).all())
