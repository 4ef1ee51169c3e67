"""Runs the norms' ops on arrays that are shaped as the oracle's are, whatever layout the kernel is given."""

from typing import NamedTuple

import numpy as np
from arrays import name_of, stored, wide_of
from kiln_run import run

LAYOUTS = ("nchw", "nhwc")
KERNELS, REFERENCE = (), ("--reference",)
SAVED = ["save_mean", "save_inv_std"]
RUNNING = ["running_mean", "running_var"]
GRADIENTS = ["dx", "dscale", "dbias"]


class Norm(NamedTuple):
    axes: tuple[int, ...]  # of [n, c, spatial]: those over which the statistics are taken
    ops: dict[str, str]  # how the key of each pass starts

    def saved_shape(self, shape):
        return tuple(1 if axis in self.axes else extent for axis, extent in enumerate(shape))

    def parameter_shape(self, shape):
        return 1, *self.saved_shape(shape)[1:]

    def key(self, op, **fields):
        return " ".join([self.ops[op], *(f"{name}={value}" for name, value in fields.items())])

    def run(self, op, outputs, flags=KERNELS, *, layout="nchw", key=None, **inputs):
        """The outputs by name. Those that have no old content start as NaN."""
        x = inputs["x"]
        n, c, spatial = x.shape
        fields = dict(dtype=name_of(x), layout=layout, n=n, c=c, spatial=spatial) | (key or {})
        inputs = {name: self.unwritten(name, x.shape, fields) for name in outputs} | inputs

        def swapped(a):
            return a.swapaxes(1, 2) if np.ndim(a) and fields["layout"] == "nhwc" else a

        inputs = {name: swapped(a) for name, a in inputs.items()}
        results = zip(outputs, run(self.key(op, **fields), outputs, flags, **inputs), strict=True)
        return {name: swapped(a.reshape(inputs[name].shape)) for name, a in results}

    def unwritten(self, name, shape, fields):
        wide = wide_of(fields["dtype"])
        if name in ("y", "dx"):
            return stored(np.full(shape, np.nan), fields["dtype"])
        if name in SAVED:
            return stored(np.full(self.saved_shape(shape), np.nan), wide)
        return stored(np.full(self.parameter_shape(shape), np.nan), fields.get("param_dtype", wide))


INSTANCE = Norm((2,), dict(train="instance_norm_fwd", backward="instance_norm_bwd"))
BATCH = Norm((0, 2), dict(train="batch_norm_train", infer="batch_norm_infer", backward="batch_norm_bwd"))
PER_ACTIVATION = Norm((0,), {op: f"{start} mode=per_activation" for op, start in BATCH.ops.items()})
