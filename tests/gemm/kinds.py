"""The pack's combinations of op, types and options, each as a product a @ b of NumPy arrays."""

from typing import NamedTuple

import numpy as np
from guarded import PACK, Guarded, unwritten
from kiln_run import list_variants
from sums import tolerance_of

OUTPUTS = dict(gemm_fwd="y", gemm_dx="dx", gemm_dw="dweight")
STRIDES = dict(x="ld_x", dx="ld_x", y="ld_y", dy="ld_y", residual="ld_y")


class Kind(NamedTuple):
    op: str
    dtype: str
    math: str
    weight_layout: str
    out_dtype: str
    param_dtype: str
    act: str | None = None

    def __repr__(self):
        return self.key()

    def key(self, **sizes):
        fields = self._asdict() | sizes
        return " ".join([fields.pop("op"), *(f"{name}={value}" for name, value in fields.items() if value is not None)])

    @property
    def is_linear(self):
        return self.act in (None, "none")

    @property
    def tolerance(self):
        return tolerance_of(self.out_dtype, self.math)

    def sizes(self, a, b):
        names = dict(gemm_fwd="mkn", gemm_dx="mnk", gemm_dw="kmn")[self.op]
        return dict(zip(names, (*a.shape, b.shape[1]), strict=True))

    def in_layout(self, weight):
        """From [k, n] to the layout, or back."""
        return weight if self.weight_layout == "kn" else weight.T

    def as_output(self, product):
        """From a @ b to the op's output, or back."""
        return self.in_layout(product) if self.op == "gemm_dw" else product

    def arguments(self, a, b, old=None, **others):
        """By the op's names. `old` is what the output holds before, or NaN."""
        old = unwritten((len(a), b.shape[1]), self.out_dtype) if old is None else old
        factors = dict(
            gemm_fwd=dict(x=a, weight=self.in_layout(b)),
            gemm_dx=dict(dy=a, weight=self.in_layout(b.T)),
            gemm_dw=dict(x=a.T, dy=b),
        )
        return factors[self.op] | {OUTPUTS[self.op]: self.as_output(old)} | others

    def launch(self, a, b, shifted=(), ld_x=0, ld_y=0, in_place=False, **others):
        """The product, and dbias or None. The tensors that `shifted` names are aligned only to an element."""
        strides, arguments = dict(ld_x=ld_x, ld_y=ld_y), self.arguments(a, b, **others)
        copies = {
            name: Guarded(array, int(name in shifted), strides.get(STRIDES.get(name), 0))
            for name, array in arguments.items()
            if isinstance(array, np.ndarray)
        }
        if in_place:
            copies["y"] = copies["residual"]
        plan = PACK.plan(self.key(**self.sizes(a, b), **strides))
        plan(**arguments | {name: copy.tensor for name, copy in copies.items()})
        return self.as_output(copies[OUTPUTS[self.op]].read()), copies["dbias"].read() if "dbias" in copies else None

    def multiply(self, a, b, **options):
        return self.launch(a, b, **options)[0]


def kind_of(variant):
    return Kind(variant["op"], *map(variant["serves"].get, Kind._fields[1:]))


VARIANTS = list_variants()
KINDS = sorted({kind_of(variant) for variant in VARIANTS if variant["kind"] == "general" and variant["op"] in OUTPUTS})
LINEAR_KINDS = [kind for kind in KINDS if kind.is_linear]
