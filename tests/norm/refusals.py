"""Calls that break an op's rules."""

import math

import numpy as np
from arrays import Comparison
from norms import BATCH, RUNNING, SAVED

X, ONES = np.ones((2, 4, 3), np.float32), np.ones((1, 4, 1), np.float32)
SOUND_CALLS = dict(
    train=(["y"], dict(x=X)),
    infer=(["y"], dict(x=X, running_mean=ONES, running_var=ONES)),
    backward=(["dx"], dict(x=X, dy=X)),
)


class Refusals(Comparison):
    def assert_refused(self, op, message, without=None, **changes):
        outputs, inputs = SOUND_CALLS[op]
        inputs = {name: a for name, a in (inputs | changes).items() if name != without}
        with self.subTest(op=op, message=message), self.assertRaisesRegex(AssertionError, message):
            BATCH.run(op, outputs, **inputs)

    def test_eps(self):
        for op in SOUND_CALLS:
            for eps in (0, -1, math.inf, math.nan):
                self.assert_refused(op, f"eps={eps}", eps=eps)

    def test_momentum(self):
        for momentum in (-0.5, 1.5, math.nan):
            self.assert_refused("train", f"momentum={momentum}", momentum=momentum)

    def test_one_saved_statistic(self):
        for name in SAVED:
            self.assert_refused("backward", "give both save_mean and save_inv_std, or neither", **{name: ONES})

    def test_inference_without_a_running_statistic(self):
        for name in RUNNING:
            self.assert_refused("infer", f"{name} needs a value", without=name)
