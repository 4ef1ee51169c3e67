"""Random data against the formulas: on general variants with drawn and chosen layers, and on the listed layers."""

import numpy as np
from arrays import stored, widened
from checks import Checks, arguments_of, cases_and_listed, cases_and_listed_on_gpu, cases_of, launch
from guarded import needs_gpu
from kiln_run import OPTIONS
from layers import FACTORS, KINDS, LISTED, OUTPUTS, Layer, square

DRAWS = 15 if OPTIONS.emulate else 60
ALIGNED, ODD = square(1, 8, 4, 16, 3, pad=1), Layer(2, 3, 5, 4, 5, 2, 3, stride_h=2, pad_w=1)


class Geometries(Checks):
    def check_plain(self, kind, layer):
        self.check_pass(kind, layer, **self.factors(kind, layer))

    def check_with_epilogue(self, kind, layer):
        self.check_pass(kind, layer, **self.factors(kind, layer), **self.epilogue(kind, layer))

    def test_drawn_layers(self):
        """The periods are coprime, so that each form of the channels meets the epilogue and under-aligned pointers."""

        def check(kind):
            for index, layer in enumerate(kind.draw_layers(DRAWS)):
                inputs = self.factors(kind, layer) | (self.epilogue(kind, layer) if index % 2 else {})
                shifted = list(arguments_of(kind, layer, **inputs)) if index % 3 == 2 else []
                with self.subTest(layer=layer, given=list(inputs), shifted=shifted):
                    self.check_pass(kind, layer, shifted=shifted, **inputs)

        self.for_each(KINDS, check)

    def test_the_passes_are_adjoint(self):
        """<conv(x), dy> = <x, dgrad(dy)> = <weight, wgrad(x, dy)>, with no oracle. Small integers make it exact."""

        def check(trio):
            for layer in trio[0].draw_layers(DRAWS // 3):
                draw = self.random.integers
                data = {
                    name: stored(draw(-1, 2, layer.shape_of(name)), trio[0].dtype) for name in ("x", "weight", "dy")
                }
                products = []
                for kind in trio:
                    output, _ = launch(kind, layer, **{name: data[name] for name in FACTORS[kind.op]})
                    (partner,) = data.keys() - FACTORS[kind.op]
                    products.append(np.sum(widened(output) * widened(data[partner])))
                with self.subTest(layer=layer):
                    self.assertEqual(products[1:], [products[0]] * 2)

        trios = {}
        for kind in KINDS:
            if kind.is_plain:
                trios.setdefault((kind.dtype, kind.math, kind.layout), {})[kind.op] = kind
        self.for_each([list(trio.values()) for trio in trios.values() if len(trio) == 3], check)

    def test_a_second_run_gives_the_same_bits(self):
        def check(kind, layer):
            inputs = self.factors(kind, layer) | self.epilogue(kind, layer)
            for first, second in zip(
                self.check_pass(kind, layer, **inputs), launch(kind, layer, **inputs), strict=True
            ):
                if first is not None:
                    self.assert_exact(second, first)

        self.for_cases(cases_and_listed(ALIGNED, ODD), check)

    def test_the_listed_layers(self):
        self.for_cases(LISTED, self.check_plain)

    def test_pointwise_layers(self):
        self.for_cases(
            cases_of(square(2, 16, 4, 24, 1), square(2, 16, 5, 8, 1, 2), square(3, 5, 1, 7, 1)), self.check_plain
        )

    def test_settings_larger_than_the_image(self):
        layers = (
            Layer(2, 8, 3, 2, 8, 2, 2, stride_h=37, stride_w=9, pad_w=9, extra_pad_h=40),
            Layer(1, 3, 2, 3, 2, 3, 2, pad_h=19, dilation_h=19, extra_pad_w=130, dilation_w=131),
        )
        self.for_cases(cases_of(*layers), self.check_plain)

    def test_a_second_tile_of_pixels_and_of_channels(self):
        self.for_cases(cases_of(Layer(3, 8, 7, 7, 8, 2, 1, pad_h=1), Layer(1, 136, 2, 2, 136, 1, 2)), self.check_plain)

    def test_a_long_sum_over_pixels(self):
        """conv2d_wgrad may cut it into slices."""
        kinds = [kind for kind in KINDS if kind.op == "conv2d_wgrad"]
        layers = Layer(3, 8, 27, 27, 8, 1, 2, pad_w=1), Layer(2, 1, 33, 35, 3, 2, 1, pad_h=1)
        self.for_cases(cases_of(*layers, kinds=kinds), self.check_with_epilogue)

    def test_each_term_of_the_epilogue_alone(self):
        def check(kind, layer):
            factors, terms = self.factors(kind, layer), self.epilogue(kind, layer)
            for names in ["alpha"], ["beta", "old"], ["bias"], ["residual"], ["dbias"], ["dbias", "param_beta"]:
                if names[0] in terms:
                    with self.subTest(terms=names):
                        self.check_pass(kind, layer, **factors, **{name: terms[name] for name in names})

        self.for_cases(cases_and_listed_on_gpu(ALIGNED), check)

    def test_y_in_place_of_the_residual(self):
        def check(kind, layer):
            residual = self.normal(layer.shape_of("y"), kind.out_dtype)
            self.check_pass(kind, layer, **self.factors(kind, layer), residual=residual, in_place=True)

        self.for_cases([case for case in cases_and_listed(ALIGNED, ODD) if case[0].op == "conv2d_fwd"], check)

    def test_each_pointer_under_aligned(self):
        def check(kind, layer):
            inputs = self.factors(kind, layer) | self.epilogue(kind, layer)
            for name in *FACTORS[kind.op], OUTPUTS[kind.op], *sorted(inputs.keys() & {"bias", "residual", "dbias"}):
                with self.subTest(shifted=name):
                    self.check_pass(kind, layer, shifted=[name], **inputs)

        self.for_cases(cases_and_listed_on_gpu(ALIGNED), check)

    def test_an_empty_batch(self):
        """conv2d_wgrad still scales what its outputs held, and with beta=0 writes zeros."""
        cases = [(kind, layer._replace(n=0)) for kind, layer in cases_and_listed(ALIGNED, ODD)]
        self.for_cases(cases, self.check_plain)
        self.for_cases(cases, self.check_with_epilogue)

    @needs_gpu
    def test_many_tiles(self):
        layers = square(3, 72, 19, 136, 3, pad=1), square(2, 128, 23, 64, 3, 2, 1), square(5, 67, 14, 35, 3, 2, 1)
        self.for_cases(
            cases_of(*layers, square(4, 192, 14, 264, 1), square(2, 128, 15, 128, 3, 1, 1, 2)), self.check_with_epilogue
        )
