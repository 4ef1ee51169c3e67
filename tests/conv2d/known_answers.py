"""Cases on which other libraries have gone wrong. The emulator takes the huge ones at a smaller size."""

import numpy as np
from arrays import stored
from checks import Checks, from_layout, launch
from guarded import DEVICE, PACK, on_host, unwritten
from kiln_run import OPTIONS
from layers import FACTORS, KINDS, LINEAR_KINDS, OUTPUTS, Layer, square

PLAIN_KINDS = [kind for kind in KINDS if kind.is_plain]


def shaped(layer, name, values):
    """From one value, or from all of them in nchw's order."""
    return np.broadcast_to(np.ravel(values), np.prod(layer.shape_of(name))).reshape(layer.shape_of(name)).astype(float)


def on_device(kind, layer, name, value):
    """Filled there, and viewed in nchw's order."""
    n, c, h, w = layer.shape_of(name)
    element = stored(np.array(value, float), kind.out_dtype if name in OUTPUTS.values() else kind.dtype)
    tensor = DEVICE.full((n, c, h, w) if kind.layout == "nchw" else (n, h, w, c), element.item(), element.dtype)
    return tensor, from_layout(kind, tensor)


class KnownAnswers(Checks):
    def check_known(self, layer, kinds=PLAIN_KINDS, **values):
        """Each pass whose output is among the values."""

        def check(kind):
            factors = {name: stored(shaped(layer, name, values[name]), kind.dtype) for name in FACTORS[kind.op]}
            output = OUTPUTS[kind.op]
            self.assert_exact(launch(kind, layer, **factors)[0], shaped(layer, output, values[output]))

        self.for_each([kind for kind in kinds if OUTPUTS[kind.op] in values], check)

    def test_dx_that_a_stride_skips(self):
        self.check_known(Layer(w=3, stride_w=2), weight=2, dy=1, dx=[2, 0, 2])
        self.check_known(Layer(h=3, stride_h=2), weight=2, dy=1, dx=[2, 0, 2])

    def test_dx_that_a_dilation_skips(self):
        self.check_known(Layer(w=3, s=2, dilation_w=2), weight=[2, 3], dy=1, dx=[2, 0, 3])
        self.check_known(Layer(h=3, r=2, dilation_h=2), weight=[2, 3], dy=1, dx=[2, 0, 3])

    def test_skipped_pixels_of_whole_vectors(self):
        self.check_known(Layer(c=8, w=3, k=8, stride_w=2), weight=2, dy=1, dx=[16, 0, 16] * 8)
        self.check_known(Layer(c=8, w=3, k=8, s=2, dilation_w=2), weight=[2, 3] * 64, dy=1, dx=[16, 0, 24] * 8)

    def test_padding_larger_than_the_filter(self):
        self.check_known(Layer(pad_h=2, pad_w=2), x=5, weight=2, dy=1, y=np.pad([[10]], 2), dx=2, dweight=5)

    def test_depthwise_with_a_multiplier(self):
        values = dict(x=[1, 10], dy=1, y=[1, 2, 30, 40], dx=[3, 7])
        self.check_known(Layer(c=2, k=4, groups=2), weight=[1, 2, 3, 4], dweight=[1, 1, 10, 10], **values)
        at_the_centres = np.outer([1, 1, 10, 10], np.pad([[1]], 1))
        layer = square(1, 2, 1, 4, 3, pad=1, groups=2)
        self.check_known(layer, weight=np.repeat([1, 2, 3, 4], 9), dweight=at_the_centres, **values)

    def test_the_filter_is_not_flipped(self):
        values = dict(x=[1, 2, 3], weight=[1, 10], dy=[1, 2], y=[21, 32], dx=[1, 12, 20], dweight=[5, 8])
        self.check_known(Layer(w=3, s=2), **values)

    def test_extra_padding_goes_at_the_bottom_and_the_right(self):
        layer = Layer(extra_pad_h=1, extra_pad_w=1)
        self.check_known(layer, x=5, weight=2, dy=[1, 2, 3, 4], y=[10, 0, 0, 0], dx=2, dweight=5)

    def test_reflection_does_not_repeat_the_edge(self):
        kinds = [kind for kind in KINDS if kind.pad_mode == "reflect" and kind.act in ("none", "relu", "leaky_relu")]
        for layer in Layer(w=3, pad_w=1, extra_pad_w=1), Layer(h=3, pad_h=1, extra_pad_h=1):
            self.check_known(layer, kinds, x=[1, 2, 3], weight=1, y=[2, 1, 2, 3, 2, 1])

    def test_an_empty_sum(self):
        def check(kind):
            layer = square(0, 8, 3, 8, 3, pad=1)
            for gradient in launch(kind, layer, **self.factors(kind, layer), dbias=unwritten(8, kind.param_dtype)):
                self.assert_exact(gradient, 0)

        self.for_each([kind for kind in LINEAR_KINDS if kind.op == "conv2d_wgrad"], check)


class HugeImages(Checks):
    """The tensors stay on the device. gpu.yaml lists the size 968, and general variants take the others."""

    def tearDown(self):
        if not OPTIONS.emulate:
            DEVICE.get_default_memory_pool().free_all_blocks()

    def assert_all(self, view, value, dtype):
        element = stored(np.array(value, float), dtype)
        self.assertTrue(bool((view == DEVICE.asarray(element)).all()), f"some are not {value}")

    def test_one_huge_image(self):
        """Of ones, so that each output counts the taps that lie inside."""

        def check(kind):
            for size in (9,) if OPTIONS.emulate else (32800, 32801):
                layer, name = square(1, 2, size, 2, 3, pad=1, groups=2), OUTPUTS[kind.op]
                tensor, output = on_device(kind, layer, name, np.nan)
                factors = {factor: on_device(kind, layer, factor, 1)[0] for factor in FACTORS[kind.op]}
                PACK.plan(kind.key(layer))(**factors, **{name: tensor})
                if kind.op == "conv2d_wgrad":
                    pixels = np.array([size - 1, size, size - 1])
                    self.assert_close(from_layout(kind, on_host(tensor)), np.outer(pixels, pixels))
                else:
                    parts = (0, 2), (slice(1, -1), 3), (-1, 2)
                    for rows, down in parts:
                        for columns, across in parts:
                            self.assert_all(output[:, :, rows, columns], down * across, kind.out_dtype)
                del tensor, output, factors

        wanted = ("f32", "tensor" if OPTIONS.emulate else "strict", "nchw"), ("bf16", "tensor", "nhwc")
        self.for_each([kind for kind in PLAIN_KINDS if (kind.dtype, kind.math, kind.layout) in wanted], check)

    def test_an_unfolded_index_past_32_bits(self):
        """Pixels times channels times taps is past 2^32, though no tensor is. Only x's last row is not 0."""

        def check(kind):
            for size in (4,) if OPTIONS.emulate else (968, 969):
                layer = square(1, 512, size, 1, 3, pad=1)
                (x, image), (weight, _) = on_device(kind, layer, "x", 0), on_device(kind, layer, "weight", 1)
                image[:, :, -1] = stored(np.array(1.0), kind.dtype).item()
                y, _ = on_device(kind, layer, "y", np.nan)
                PACK.plan(kind.key(layer))(x=x, weight=weight, y=y)
                expected = np.zeros((size, size))
                expected[-2:] = [1024, *[1536] * (size - 2), 1024]
                self.assert_exact(on_host(y).reshape(size, size), expected)

        kinds = [kind for kind in PLAIN_KINDS if kind.op == "conv2d_fwd" and kind.dtype in ("f16", "bf16")]
        self.for_each(kinds, check)
