"""test_agreement.py PACK: the emulator and this machine's GPU give the same norms, within the op's tolerance.

The pack has both targets. Each side runs the variant that its own lookup picks.
"""

import itertools
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from arrays import TOLERANCES, Comparison, name_of, wide_of, widened
from norms import BATCH, INSTANCE, LAYOUTS, RUNNING, SAVED

INSTANCE_SHAPES = [(4, 16, 49), (2, 8, 3136), (2, 3, 1001), (1, 8, 131072)]
BATCH_SHAPES = [(4, 16, 49), (8, 8, 3136), (5, 3, 1001), (3001, 24, 1)]


def differences(norm, layout, op, outputs, inputs):
    """For each output: its description, how far apart the two sides are, and its tolerance."""
    hardware, emulated = (norm.run(op, outputs, flags, layout=layout, **inputs) for flags in ([], ["--emulate"]))
    return [
        (
            f"{name} of {norm.key(op, dtype=name_of(inputs['x']), layout=layout)} on {inputs['x'].shape}",
            np.linalg.norm(widened(emulated[name]) - widened(a)) / np.linalg.norm(widened(a)),
            TOLERANCES[name_of(a)],
        )
        for name, a in hardware.items()
    ]


class Agreement(Comparison):
    def calls(self, norm, shapes, dtype):
        for layout, shape in itertools.product(LAYOUTS, shapes):
            x, dy = (self.uniform(shape, dtype, -1, 3) for _ in range(2))
            scale, *running = (self.uniform(norm.parameter_shape(shape), wide_of(dtype)) for _ in range(3))
            forward = dict(zip(RUNNING, running, strict=True), x=x, scale=scale)
            yield norm, layout, "train", ["y", *SAVED, *RUNNING], forward
            yield norm, layout, "backward", ["dx", "dbias"], dict(x=x, dy=dy, scale=scale)
            if "infer" in norm.ops:
                yield norm, layout, "infer", ["y"], forward

    def check(self, norm, shapes):
        for dtype in TOLERANCES:
            with ThreadPoolExecutor(8) as pool:  # `kiln run` spends most of its time waiting for a context
                futures = [pool.submit(differences, *call) for call in self.calls(norm, shapes, dtype)]
            results = [result for future in futures for result in future.result()]
            for output, difference, tolerance in results:
                with self.subTest(output):
                    self.assertLessEqual(difference, tolerance)
            apart = [difference for _, difference, _ in results]
            equal = f"{apart.count(0)} of {len(apart)} outputs are equal"
            print(f"{self.id()}, {dtype}: at most {max(apart):.1e} apart; {equal}")

    def test_instance_norm(self):
        self.check(INSTANCE, INSTANCE_SHAPES)

    def test_batch_norm(self):
        self.check(BATCH, BATCH_SHAPES)


if __name__ == "__main__":
    unittest.main()
