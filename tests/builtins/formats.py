"""f16 and bf16 by their definitions: a table of all values, in which rounding is a search."""

import numpy as np


class Format:
    def __init__(self, name, fraction, values):
        self.name, self.fraction = name, fraction
        self.values = values.astype(np.float64)  # of each bit pattern
        finite = self.values[: np.argmax(np.isinf(self.values))]
        # Infinity takes the place of the next power of two.
        self.steps = np.append(finite, 2 * finite[-1] - finite[-2])
        self.ties = (self.steps[:-1] + self.steps[1:]) / 2

    def round(self, values, mode="rn", exact=None):
        """As f64. Where f64 cannot hold the numbers, `exact` has them as Python's, and `values` roughly."""
        values = np.asarray(values, np.float64)
        sizes = np.abs(values if exact is None else exact)
        below = np.minimum(np.searchsorted(self.steps, sizes, "right") - 1, len(self.ties) - 1)
        if mode == "rn":
            outwards = (sizes > self.ties[below]) | ((sizes == self.ties[below]) & (below % 2 == 1))
        else:
            outwards = (sizes > self.steps[below]) & {"rz": False, "ru": values > 0, "rd": values < 0}[mode]
        return np.where(np.isfinite(values), np.copysign(self.values[below + outwards], values), values)


PATTERNS = np.arange(1 << 16, dtype=np.uint32)
with np.errstate(invalid="ignore"):
    F16 = Format("f16", 10, PATTERNS.astype(np.uint16).view(np.float16))
    BF16 = Format("bf16", 7, (PATTERNS << 16).view(np.float32))
