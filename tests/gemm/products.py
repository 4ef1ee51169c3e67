"""Random data against the formulas. A shape is (rows, depth, columns) of a @ b, whichever pass that is."""

import itertools

from checks import Checks
from guarded import needs_gpu, unwritten
from kinds import KINDS, OUTPUTS

ALIGNED, ODD = (40, 72, 24), (19, 37, 21)


def with_dbias(kind, columns):
    return dict(dbias=unwritten(columns, kind.param_dtype)) if kind.op == "gemm_dw" else {}


class Products(Checks):
    def check_shapes(self, *shapes, has_epilogue=False):
        def check(kind):
            for rows, depth, columns in shapes:
                terms = self.epilogue(kind, rows, columns) if has_epilogue else with_dbias(kind, columns)
                with self.subTest(shape=(rows, depth, columns)):
                    self.check_product(kind, *self.factors(kind, rows, depth, columns), **terms)

        self.for_each(KINDS, check)

    def test_small_and_odd_sizes(self):
        self.check_shapes((1, 67, 9), (9, 1, 7), (7, 67, 1), (8, 8, 8), ODD)

    def test_a_second_tile_in_each_direction(self):
        self.check_shapes((136, 16, 136), (8, 16, 264), (131, 5, 133))

    def test_a_long_sum(self):
        """It goes round a pipeline's stages, and gemm_dw may cut it into slices."""
        self.check_shapes((8, 2120, 8), (3, 2051, 5), has_epilogue=True)

    def test_the_whole_epilogue(self):
        self.check_shapes(ALIGNED, ODD, has_epilogue=True)

    def test_each_term_of_the_epilogue_alone(self):
        def check(kind):
            a, b = self.factors(kind, 8, 16, 24)
            terms = self.epilogue(kind, 8, 24)
            for names in ["alpha"], ["beta", "old"], ["bias"], ["residual"], ["dbias", "param_beta"]:
                if names[0] in terms:
                    with self.subTest(terms=names):
                        self.check_product(kind, a, b, **{name: terms[name] for name in names})

        self.for_each(KINDS, check)

    def test_y_in_place_of_the_residual(self):
        def check(kind):
            for rows, depth, columns in ALIGNED, ODD:
                residual = self.normal((rows, columns), kind.out_dtype)
                self.check_product(kind, *self.factors(kind, rows, depth, columns), residual=residual, in_place=True)

        self.for_each([kind for kind in KINDS if kind.op == "gemm_fwd"], check)

    def test_row_strides(self):
        """The last shape's rows are odd, and lie at aligned addresses."""

        def check(kind):
            for shape, ld_x, ld_y in (ALIGNED, 80, 88), (ALIGNED, 0, 73), (ALIGNED, 75, 0), (ODD, 40, 48):
                with self.subTest(shape=shape, ld_x=ld_x, ld_y=ld_y):
                    terms = self.epilogue(kind, shape[0], shape[2])
                    self.check_product(kind, *self.factors(kind, *shape), ld_x=ld_x, ld_y=ld_y, **terms)

        self.for_each(KINDS, check)

    def test_each_pointer_of_the_epilogue_under_aligned(self):
        def check(kind):
            a, b = self.factors(kind, 8, 16, 24)
            terms = self.epilogue(kind, 8, 24)
            for name in OUTPUTS[kind.op], *(name for name in ("bias", "residual", "dbias") if name in terms):
                with self.subTest(shifted=name):
                    self.check_product(kind, a, b, shifted=[name], **terms)

        self.for_each(KINDS, check)

    def test_an_empty_batch(self):
        """gemm_dw still scales what its outputs held."""

        def check(kind):
            for k, n in (16, 24), (5, 3):
                shape = dict(gemm_fwd=(0, k, n), gemm_dx=(0, n, k), gemm_dw=(k, 0, n))[kind.op]
                self.check_product(kind, *self.factors(kind, *shape), **self.epilogue(kind, shape[0], shape[2]))

        self.for_each(KINDS, check)

    @needs_gpu
    def test_sizes_around_tiles(self):
        self.check_shapes(*itertools.product((63, 64, 129, 264), (56, 136), (120, 257, 264)))

    @needs_gpu
    def test_many_tiles(self):
        self.check_shapes((16, 1032, 776), (520, 264, 392), (259, 1031, 263), (72, 8200, 40), has_epilogue=True)
