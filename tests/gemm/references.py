"""The ops' references, which `kiln verify` trusts, against the same formulas as the kernels."""

import unittest

from arrays import TOLERANCES
from checks import Checks, dbias_formula, formula
from kiln_run import OPTIONS, run
from kinds import KINDS, OUTPUTS


@unittest.skipUnless(OPTIONS.emulate, "on a GPU, kiln verify compares the references with the kernels")
class References(Checks):
    def test_with_strides_and_the_whole_epilogue(self):
        def check(kind):
            a, b = self.factors(kind, 9, 13, 11)
            terms = self.epilogue(kind, 9, 11)
            key = kind.key(**kind.sizes(a, b), ld_x=15, ld_y=17)
            outputs = [OUTPUTS[kind.op], *["dbias"] * ("dbias" in terms)]
            product, *dbias = run(key, outputs, ["--reference"], **kind.arguments(a, b, **terms))
            self.assert_near(kind.as_output(product), *formula(kind, a, b, **terms), TOLERANCES["f64"])
            if dbias:
                self.assert_near(dbias[0], *dbias_formula(kind, b, **terms), TOLERANCES["f64"])

        self.for_each(KINDS, check)
