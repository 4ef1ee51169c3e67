"""test_agreement.py PACK: the emulator and this machine's GPU give the same instance norms, within the op's tolerance.

The pack has both targets. Each side runs the variant that its own lookup picks.
"""

import itertools
import unittest

import numpy as np
from kiln_run import run

RANDOM = np.random.default_rng(1)
TOLERANCES = {"f64": 1e-12, "f32": 1e-5, "f16": 1e-3, "bf16": 5e-3}
SHAPES = [(4, 16, 49), (2, 8, 3136), (2, 3, 1001), (1, 8, 131072)]


def draw(dtype, *shape):
    values = RANDOM.uniform(-1, 3, shape)
    if dtype == "bf16":
        return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return values.astype(dtype.replace("f", "float"))


def widen(array):
    return ((array.astype(np.uint32) << 16).view(np.float32) if array.dtype == np.uint16 else array).astype(np.float64)


def calls(dtype):
    wide = "f64" if dtype == "f64" else "f32"
    for layout, (n, c, spatial) in itertools.product(("nchw", "nhwc"), SHAPES):
        fields = f"dtype={dtype} layout={layout} n={n} c={c} spatial={spatial}"
        x, dy, scale = draw(dtype, n * c * spatial), draw(dtype, n * c * spatial), draw(wide, c)
        yield f"instance_norm_fwd {fields}", ["y", "save_mean", "save_inv_std"], dict(x=x, scale=scale)
        yield f"instance_norm_bwd {fields}", ["dx", "dbias"], dict(x=x, dy=dy, scale=scale)


class Agreement(unittest.TestCase):
    def test_every_type(self):
        for dtype, tolerance in TOLERANCES.items():
            differences = []
            for key, outputs, inputs in calls(dtype):
                pairs = zip(run(key, outputs, **inputs), run(key, outputs, ["--emulate"], **inputs), strict=True)
                for name, (hardware, emulated) in zip(outputs, pairs, strict=True):
                    differences.append(
                        np.linalg.norm(widen(emulated) - widen(hardware)) / np.linalg.norm(widen(hardware))
                    )
                    is_wide = hardware.itemsize == 4
                    self.assertLessEqual(
                        differences[-1], TOLERANCES["f32"] if is_wide else tolerance, f"{name} of {key}"
                    )
            equal = differences.count(0)
            print(f"{dtype}: at most {max(differences):.1e} apart; {equal} of {len(differences)} outputs are equal")


if __name__ == "__main__":
    unittest.main()
