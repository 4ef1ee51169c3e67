"""A NaN or an infinity reaches the outputs whose formula has it, and beyond those only the few that `leeway` names."""

import numpy as np
from arrays import TOLERANCES, widened
from checks import Checks, cases_and_listed, cases_and_listed_on_gpu, launch
from formulas import dbias_formula, formula
from layers import FACTORS, Layer, square
from sums import awkward_nans, special, tolerance_of

LAYERS = (
    Layer(2, 8, 4, 3, 8, 3, 2, pad_h=1, pad_w=1),  # whole vectors, but no whole step of the tensor cores
    Layer(2, 3, 6, 5, 5, 2, 2, stride_h=3, stride_w=2, pad_h=1, dilation_w=2),  # it skips rows and columns
    square(1, 16, 3, 16, 2, stride=2, pad=1, groups=2),
    square(1, 3, 4, 3, 3, pad=1, groups=3),
)
NARROW = 16  # the most channels of a narrow group


def leeway(kind, layer, name, at, reached):
    """The outputs that need not be finite, though their formula lacks the special value at `name`[`at`]."""
    ins, outs = layer.c // layer.groups, layer.k // layer.groups
    group = at[0] // outs if name == "weight" else at[1] // (ins if name == "x" else outs)
    free = np.zeros_like(reached)

    # In a gradient, those that meet it only through padding or a skipped pixel.
    if (kind.op, name) == ("conv2d_dgrad", "weight"):
        free[:, group * ins + at[1]] = True
    if (kind.op, name) == ("conv2d_wgrad", "x"):
        free[group * outs : (group + 1) * outs, at[1] % ins] = True
    if (kind.op, name) == ("conv2d_wgrad", "dy"):
        free[at[1]] = True

    # With narrow groups, the other groups at the same pixels. A weight has no pixels.
    if max(ins, outs) <= NARROW and kind.op != "conv2d_wgrad":
        others = np.arange(reached.shape[1]) // (reached.shape[1] // layer.groups) != group
        free |= (reached | free).any(1, keepdims=True) & others[:, None, None]
    return free & ~reached


class SpecialValues(Checks):
    def assert_by_the_rule(self, actual, expected, terms, tolerance, free=False):
        """An output with leeway is either not finite, or right."""
        reached = ~np.isfinite(expected)
        self.assert_exact(actual[reached], expected[reached])
        rest = ~reached & ~(free & ~np.isfinite(widened(actual)))
        self.assert_near(actual[rest], expected[rest], terms[rest], tolerance)

    @np.errstate(invalid="ignore")
    def check_spoilt(self, kind, layer, inputs, name, index, value):
        """One value at a time, so that the leeway of one hides no fault of another."""
        inputs = inputs | {name: inputs[name].copy()}
        at = np.unravel_index(index % inputs[name].size, inputs[name].shape)
        inputs[name][at] = value
        with self.subTest(tensor=name, at=tuple(map(int, at)), value=float(widened(value))):
            output, dbias = launch(kind, layer, **inputs)
            expected, terms = formula(kind, layer, **inputs)
            free = name in FACTORS[kind.op] and leeway(kind, layer, name, at, ~np.isfinite(expected))
            if name in FACTORS[kind.op] and (kind.op, name) != ("conv2d_fwd", "x"):
                # An infinity may also meet the zeros of padded pixels or channels, or of a skipped pixel.
                expected = np.where(np.isinf(expected) & np.isnan(widened(output)), np.nan, expected)
            self.assert_by_the_rule(output, expected, terms, tolerance_of(kind.out_dtype, kind.math), free)
            if dbias is not None:
                self.assert_by_the_rule(dbias, *dbias_formula(kind, **inputs), TOLERANCES[kind.param_dtype])

    def check_factors(self, cases, values_of):
        """The first element is the one that a clamped address reads, and the last lies beside a tile's padding."""

        def check(kind, layer):
            inputs = self.factors(kind, layer) | self.epilogue(kind, layer)
            for name in FACTORS[kind.op]:
                indices = 0, -1, int(self.random.integers(inputs[name].size))
                for index, value in zip(indices, values_of(kind.dtype), strict=False):
                    self.check_spoilt(kind, layer, inputs, name, index, value)

        self.for_cases(cases, check)

    def test_nans_in_the_factors(self):
        self.check_factors(cases_and_listed(*LAYERS), awkward_nans)

    def test_infinities_in_the_factors(self):
        """Times the zeros that fill a tile, they would be NaN."""
        cases = [case for case in cases_and_listed_on_gpu(*LAYERS[:2]) if case[0].is_linear]
        self.check_factors(cases, lambda dtype: special([np.inf, -np.inf], dtype))

    def test_nans_in_the_epilogue(self):
        def check(kind, layer):
            inputs = self.factors(kind, layer) | self.epilogue(kind, layer)
            for name in sorted(inputs.keys() & {"old", "residual", "bias", "dbias"}):
                nan = special(np.nan, kind.param_dtype if "bias" in name else kind.out_dtype)
                self.check_spoilt(kind, layer, inputs, name, -1, nan)

        self.for_cases(cases_and_listed_on_gpu(LAYERS[0]), check)
