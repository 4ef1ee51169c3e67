"""Small cases on which other libraries have gone wrong."""

import itertools
import math

import numpy as np
from arrays import Comparison
from norms import BATCH, GRADIENTS, INSTANCE, KERNELS, LAYOUTS, REFERENCE, RUNNING, SAVED


def plane(*values, dtype=np.float32):
    return np.array(values, dtype).reshape(1, 1, -1)


def rows(*arrays):
    """A row for each channel of the first sample, with its values from all the arrays."""
    return np.column_stack([array[0] for array in arrays])


class AnyNorm:
    """A test case adds its `norm`. With `along_n`, each plane's values are spread over the batch."""

    along_n = False

    def everywhere(self, check, widths=(1, 8)):
        """Calls check(launch). One channel in nhwc fills no vector, so `launch` also tries eight copies of it."""
        order = (2, 1, 0) if self.along_n else (0, 1, 2)
        for layout, flags, width in itertools.product(LAYOUTS, (KERNELS, REFERENCE), widths):

            def launch(op, outputs, layout=layout, flags=flags, width=width, **inputs):
                copies = {name: a.repeat(width, 1).transpose(order) for name, a in inputs.items()}
                return [a.transpose(order) for a in self.norm.run(op, outputs, flags, layout=layout, **copies).values()]

            with self.subTest(layout=layout, flags=flags, c=width):
                check(launch)

    def test_two_close_values(self):
        def check(launch):
            self.assert_close(*launch("train", ["y"], x=plane(10000, 10001)), [-0.99998, 0.99998], 1e-5)

        self.everywhere(check)

    def test_constant_values(self):
        def check(launch):
            self.assert_same(*launch("train", ["y"], x=plane(*[1000.1] * 3136)), 0)

        self.everywhere(check)

    def test_squares_beyond_f16(self):
        def check(launch):
            (y,) = launch("train", ["y"], x=plane(-300, 300, dtype=np.float16))
            self.assert_close(y.astype(np.float16), [-1, 1], 0)

        self.everywhere(check)

    def test_small_gradient(self):
        def check(launch):
            gradients = launch("backward", GRADIENTS, x=plane(0, 1, 2), dy=plane(1, 0, 0))
            self.assert_close(rows(*gradients), [0.20413, -0.40825, 0.20411, -1.22474, 1], 1e-5)

        self.everywhere(check)

    def test_running_variance_is_unbiased(self):
        def check(launch):
            _, *running = launch("train", ["y", *RUNNING], x=plane(0, 2), running_mean=plane(0), running_var=plane(1))
            self.assert_close(rows(*running), [0.1, 1.1], 1e-6)

        self.everywhere(check)

    def test_one_value(self):
        def check(launch):
            y, *running = launch("train", ["y", *RUNNING], x=plane(3), running_mean=plane(0), running_var=plane(1))
            self.assert_same(y, 0)
            self.assert_close(rows(*running), [0.3, 0.9], 1e-6)

        self.everywhere(check)

    def empty_batch(self):
        return plane() if self.along_n else np.zeros((0, 1, 5), np.float32)

    def test_empty_batch(self):
        def check(launch):
            empty = self.empty_batch()
            _, *running = launch("train", ["y", *RUNNING], x=empty, running_mean=plane(7), running_var=plane(3))
            gradients = launch("backward", ["dscale", "dbias"], x=empty, dy=empty)
            self.assert_close(rows(*running, *gradients), [7, 3, 0, 0], 0)

        self.everywhere(check)


class InstanceNormAnswers(AnyNorm, Comparison):
    norm = INSTANCE

    def test_more_samples_than_a_grid_has_rows(self):
        """Only the backward op can be given statistics: with mean 0 and variance 1, every xhat is 0.999995."""

        def check(launch):
            ones = np.ones((65536, 1, 1), np.float32)
            y, mean = launch("train", ["y", "save_mean"], x=ones)
            self.assert_same(y, 0)
            self.assert_same(mean, 1)
            saved = dict(save_mean=0 * ones, save_inv_std=ones / math.sqrt(1 + 1e-5))
            dx, dscale, dbias = launch("backward", GRADIENTS, x=ones, dy=ones, **saved)
            np.testing.assert_allclose(dx, -(0.999995**3), 1e-6)
            self.assert_close(dscale, 65536 * 0.999995, 1e-5)
            self.assert_same(dbias, 65536)

        self.everywhere(check, widths=[1])


class BatchNormAnswers(AnyNorm, Comparison):
    norm = BATCH

    def test_empty_batch_saves_a_mean_and_a_variance_of_0(self):
        def check(launch):
            _, mean, inv_std = launch("train", ["y", *SAVED], x=self.empty_batch())
            self.assert_same(mean, 0)
            self.assert_close(inv_std, 1 / math.sqrt(1e-5), 1e-6)

        self.everywhere(check, widths=[8])

    def test_inference_on_an_empty_batch(self):
        def check(launch):
            (y,) = launch("infer", ["y"], x=self.empty_batch(), running_mean=plane(0), running_var=plane(1))
            self.assertEqual(y.size, 0)

        self.everywhere(check, widths=[8])


class BatchNormAnswersAlongN(AnyNorm, Comparison):
    norm, along_n = BATCH, True

    def test_more_samples_than_a_grid_has_rows(self):
        def check(launch):
            (y,) = launch("infer", ["y"], x=plane(*[1] * 65536), running_mean=plane(0), running_var=plane(1))
            np.testing.assert_allclose(y, 0.999995, 2e-7)

        self.everywhere(check, widths=[1])
