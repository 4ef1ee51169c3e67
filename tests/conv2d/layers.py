"""A convolution's geometry, and the pack's kinds: its combinations of op, types and options."""

import random
from typing import NamedTuple

from kiln_run import list_variants

OUTPUTS = dict(conv2d_fwd="y", conv2d_dgrad="dx", conv2d_wgrad="dweight")
FACTORS = dict(conv2d_fwd=("x", "weight"), conv2d_dgrad=("dy", "weight"), conv2d_wgrad=("dy", "x"))


class Layer(NamedTuple):
    n: int = 1
    c: int = 1
    h: int = 1
    w: int = 1
    k: int = 1
    r: int = 1
    s: int = 1
    stride_h: int = 1
    stride_w: int = 1
    pad_h: int = 0
    pad_w: int = 0
    extra_pad_h: int = 0
    extra_pad_w: int = 0
    dilation_h: int = 1
    dilation_w: int = 1
    groups: int = 1

    def __repr__(self):
        fields = self._asdict().items()
        return " ".join(
            f"{name}={value}" for name, value in fields if len(name) == 1 or value != self._field_defaults[name]
        )

    @property
    def p(self):
        return (self.h + 2 * self.pad_h + self.extra_pad_h - self.dilation_h * (self.r - 1) - 1) // self.stride_h + 1

    @property
    def q(self):
        return (self.w + 2 * self.pad_w + self.extra_pad_w - self.dilation_w * (self.s - 1) - 1) // self.stride_w + 1

    @property
    def can_reflect(self):
        return self.pad_h + self.extra_pad_h < self.h and self.pad_w + self.extra_pad_w < self.w

    def shape_of(self, name):
        """In nchw's order."""
        x, y = (self.n, self.c, self.h, self.w), (self.n, self.k, self.p, self.q)
        weight = self.k, self.c // self.groups, self.r, self.s
        return dict(x=x, dx=x, y=y, dy=y, residual=y, weight=weight, dweight=weight)[name]


def square(n, c, size, k, taps, stride=1, pad=0, groups=1):
    return Layer(n, c, size, size, k, taps, taps, stride, stride, pad, pad, groups=groups)


def draw_layer(generator, index):
    """The forms of the channels take turns, since each takes other templates. Multiples of 8 make whole vectors."""
    pick = generator.choice
    groups, ins, outs = (
        (1, pick((8, 16, 24)), pick((8, 16, 40))),
        (1, pick((1, 3, 5, 19)), pick((1, 2, 7, 17))),
        (pick((2, 3)), pick((8, 16)), pick((8, 16))),
        (pick((2, 3, 5)), pick((2, 3, 4)), pick((1, 4, 5))),
        (pick((3, 8)), 1, pick((1, 1, 2, 3))),
    )[index % 5]
    choices = dict(stride=(1, 1, 2, 2, 3), pad=(0, 1, 1, 2, 4), extra_pad=(0, 0, 1, 2), dilation=(1, 1, 2, 3))
    while True:
        sizes = [generator.randint(1, most) for most in (9, 9, 4, 4)]
        settings = {f"{name}_{axis}": pick(values) for name, values in choices.items() for axis in "hw"}
        layer = Layer(pick((1, 2, 3)), groups * ins, *sizes[:2], groups * outs, *sizes[2:], groups=groups, **settings)
        if layer.p > 0 and layer.q > 0:
            return layer


class Kind(NamedTuple):
    op: str
    dtype: str
    math: str
    layout: str
    out_dtype: str
    param_dtype: str
    act: str | None = None
    pad_mode: str | None = None

    def __repr__(self):
        return " ".join(
            [self.op, *(f"{name}={value}" for name, value in self._asdict().items() if name != "op" and value)]
        )

    def key(self, layer):
        return f"{self} {layer}"

    @property
    def is_linear(self):
        return self.act in (None, "none")

    @property
    def is_plain(self):
        """No activation, and zeros for padding."""
        return self.is_linear and self.pad_mode != "reflect"

    def takes(self, layer):
        return self.pad_mode != "reflect" or layer.can_reflect

    def draw_layers(self, count):
        """Seeded by the kind, so that each has others, and the same in any pack."""
        generator, layers = random.Random(repr(self)), []
        while len(layers) < count:
            layer = draw_layer(generator, len(layers))
            layers += [layer] * self.takes(layer)
        return layers


def kind_of(variant):
    return Kind(variant["op"], *map(variant["serves"].get, Kind._fields[1:]))


def listed_layer(variant):
    """None unless all is fixed but the batch."""
    fields = {name: variant["serves"][name] for name in Layer._fields}
    fields["n"] = fields["n"].replace("any", "2")
    return Layer(*map(int, fields.values())) if all(map(str.isdigit, fields.values())) else None


VARIANTS = [variant for variant in list_variants() if variant["op"] in OUTPUTS]
KINDS = sorted({kind_of(variant) for variant in VARIANTS if variant["kind"] == "general"})
LINEAR_KINDS = [kind for kind in KINDS if kind.is_linear]

# Pairs of a kind and a layer, for the specialised variants that are not empty, and small enough for NumPy.
LISTED = sorted(
    {
        (kind_of(variant), layer)
        for variant in VARIANTS
        if variant["kind"] == "specialised" and (layer := listed_layer(variant))
        if 0 < layer.n * layer.h * layer.w * max(layer.c, layer.k) <= 1 << 20
    }
)
