"""Launches on NumPy arrays, which are in nchw's order whatever the kind's layout, and how their results are checked."""

import numpy as np
from arrays import TOLERANCES
from formulas import dbias_formula, formula
from guarded import PACK, Guarded, unwritten
from kiln_run import OPTIONS
from layers import FACTORS, KINDS, LISTED, OUTPUTS
from sums import SumChecks, tolerance_of


def in_layout(kind, array):
    return array.transpose(0, 2, 3, 1) if kind.layout == "nhwc" and np.ndim(array) == 4 else array


def from_layout(kind, array):
    return array.transpose(0, 3, 1, 2) if kind.layout == "nhwc" else array


def arguments_of(kind, layer, old=None, **others):
    """By the op's names. `old` is what the output holds before, or NaN."""
    output = OUTPUTS[kind.op]
    others[output] = unwritten(layer.shape_of(output), kind.out_dtype) if old is None else old
    return {name: in_layout(kind, value) for name, value in others.items()}


def launch(kind, layer, shifted=(), in_place=False, **inputs):
    """The main output, and dbias or None. The tensors that `shifted` names are aligned only to an element."""
    arguments = arguments_of(kind, layer, **inputs)
    arrays = {name: array for name, array in arguments.items() if isinstance(array, np.ndarray)}
    copies = {name: Guarded(array, int(name in shifted)) for name, array in arrays.items()}
    if in_place:
        copies["y"] = copies["residual"]
    PACK.plan(kind.key(layer))(**arguments | {name: copy.tensor for name, copy in copies.items()})
    return from_layout(kind, copies[OUTPUTS[kind.op]].read()), copies["dbias"].read() if "dbias" in copies else None


def cases_of(*layers, kinds=KINDS):
    return [(kind, layer) for kind in kinds for layer in layers if kind.takes(layer)]


def cases_and_listed(*layers):
    return cases_of(*layers) + LISTED


def cases_and_listed_on_gpu(*layers):
    """For checks with many launches a case."""
    return cases_of(*layers) if OPTIONS.emulate else cases_and_listed(*layers)


class Checks(SumChecks):
    def for_cases(self, cases, check):
        """A case is a kind and a layer."""
        self.for_each(cases, lambda case: check(*case))

    def factors(self, kind, layer):
        """Scaled so that the forward pass falls on each piece of an activation."""
        deviations = 1, 3 / (layer.c // layer.groups * layer.r * layer.s) ** 0.5
        return {
            name: self.normal(layer.shape_of(name), kind.dtype, deviation=deviation)
            for name, deviation in zip(FACTORS[kind.op], deviations, strict=True)
        }

    def epilogue(self, kind, layer):
        """Every term that the op has."""
        shape = layer.shape_of(OUTPUTS[kind.op])
        terms = dict(old=self.normal(shape, kind.out_dtype, deviation=3), alpha=1.7, beta=-0.6)
        vector = self.normal(layer.c if kind.op == "conv2d_dgrad" else layer.k, kind.param_dtype)
        others = dict(
            conv2d_fwd=dict(bias=vector, residual=self.normal(shape, kind.out_dtype), slope=0.3),
            conv2d_dgrad=dict(bias=vector),
            conv2d_wgrad=dict(dbias=vector, param_alpha=0.4, param_beta=1.3),
        )
        return terms | others[kind.op]

    def check_pass(self, kind, layer, **inputs):
        output, dbias = launch(kind, layer, **inputs)
        self.assert_near(output, *formula(kind, layer, **inputs), tolerance_of(kind.out_dtype, kind.math))
        if dbias is not None:
            self.assert_near(dbias, *dbias_formula(kind, **inputs), TOLERANCES[kind.param_dtype])
        return output, dbias
