"""A NaN or an infinity reaches the outputs whose formula has it, and no others."""

import numpy as np
from arrays import TOLERANCES, widened
from checks import Checks, dbias_formula, formula
from kinds import KINDS, LINEAR_KINDS
from sums import awkward_nans, special

SHAPES = (16, 40, 24), (9, 11, 13)  # neither fills a tile, so the last values lie beside padding


class SpecialValues(Checks):
    def check_with(self, kinds, spoil):
        @np.errstate(invalid="ignore")
        def check(kind):
            for rows, depth, columns in SHAPES:
                a, b = self.factors(kind, rows, depth, columns)
                terms = self.epilogue(kind, rows, columns)
                spoil(kind, a, b, terms)
                product, dbias = kind.launch(a, b, **terms)
                self.assertFalse(np.isfinite(widened(product)).all())
                self.assert_alike(product, *formula(kind, a, b, **terms), kind.tolerance)
                if dbias is not None:
                    self.assert_alike(dbias, *dbias_formula(kind, b, **terms), TOLERANCES[kind.param_dtype])

        self.for_each(kinds, check)

    def test_nans_in_the_factors(self):
        def spoil(kind, a, b, _):
            a[[0, 3, -1], [0, 5, -1]] = b[[0, 5, -1], [0, 3, -1]] = awkward_nans(kind.dtype)

        self.check_with(KINDS, spoil)

    def test_infinities_in_the_factors(self):
        """Times the zeros of padding, they would be NaN."""

        def spoil(kind, a, b, _):
            a[[0, -1], [0, -1]] = b[[-1, 0], [0, -1]] = special([np.inf, -np.inf], kind.dtype)

        self.check_with(LINEAR_KINDS, spoil)

    def test_nans_in_the_epilogue(self):
        def spoil(kind, a, b, terms):
            for at, name in enumerate(("old", "residual", "bias", "dbias")):
                if name in terms:
                    terms[name].flat[-1 - at] = special(np.nan, kind.param_dtype if "bias" in name else kind.out_dtype)

        self.check_with(KINDS, spoil)
