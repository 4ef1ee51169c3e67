"""The ops' references, which `kiln verify` trusts, against the same formulas as the kernels."""

import unittest

from arrays import TOLERANCES
from checks import Checks, arguments_of, from_layout
from formulas import dbias_formula, formula
from kiln_run import OPTIONS, run
from layers import KINDS, OUTPUTS


@unittest.skipUnless(OPTIONS.emulate, "on a GPU, kiln verify compares the references with the kernels")
class References(Checks):
    def test_drawn_layers_with_the_whole_epilogue(self):
        def check(kind, layer):
            inputs = self.factors(kind, layer) | self.epilogue(kind, layer)
            outputs = [OUTPUTS[kind.op], *["dbias"] * ("dbias" in inputs)]
            output, *dbias = run(kind.key(layer), outputs, ["--reference"], **arguments_of(kind, layer, **inputs))
            self.assert_near(from_layout(kind, output), *formula(kind, layer, **inputs), TOLERANCES["f64"])
            if dbias:
                self.assert_near(dbias[0], *dbias_formula(kind, **inputs), TOLERANCES["f64"])

        self.for_cases([(kind, layer) for kind in KINDS for layer in kind.draw_layers(5)], check)
