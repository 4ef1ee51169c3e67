"""Drawn convolutions and pools. The key that is printed must give ONNX's result, and where none is, none may.

Each is a row of a signal, since the axes are independent. test_results.py has images, on the kernels themselves.
"""

import itertools
import random

import numpy as np
from graphs import RANDOM, Importing, model, node, weights
from onnx import numpy_helper
from onnx.reference import ReferenceEvaluator

DRAWS, SIGNALS = 150, 6


def taps_of(size, taps, stride, dilation, pad, extra_pad):
    """[step, tap]: the places that are read, by docs/conv2d.md."""
    steps = (size + 2 * pad + extra_pad - dilation * (taps - 1) - 1) // stride + 1
    return np.arange(max(steps, 0))[:, None] * stride + np.arange(taps) * dilation - pad


def compute(operator, x, weight, size, *window):
    """By the formula of the operator's op. None where the key breaks a rule, or its extents do not fit."""
    places = taps_of(size, *window)
    inside = (places >= 0) & (places < size)
    if operator == "ConvTranspose":
        return np.bincount(places[inside], np.outer(x, weight)[inside], size) if len(places) == len(x) else None
    read = np.where(inside, x[places.clip(0, size - 1)], -np.inf if operator == "MaxPool" else 0)
    if operator == "Conv":
        return read @ weight
    taps, _, dilation, pad, extra_pad = window
    if dilation == 1 and pad <= taps // 2 and extra_pad == 0:
        return read.max(1) if operator == "MaxPool" else read.mean(1)
    return None


def agree(result, expected):
    return result is not None and result.shape == expected.shape and np.allclose(result, expected)


class Draw:
    """The evaluator departs from the operators' documents in MaxPool with SAME_LOWER or a stride of 1, and in
    AveragePool with both ceil_mode and count_include_pad. Those are not drawn."""

    def __init__(self, operator, seed):
        chance = random.Random(seed)
        self.operator, self.size = operator, chance.randint(7, 12)
        self.taps, self.stride = chance.randint(1, 4), chance.randint(1 + (operator == "MaxPool"), 3)
        self.dilation = chance.choice([1, 2]) if "Conv" in operator else 1
        self.attributes = dict(kernel_shape=[self.taps], strides=[self.stride], dilations=[self.dilation])
        span = self.dilation * (self.taps - 1) + 1
        if chance.random() < 0.3 and span >= self.stride:
            self.attributes["auto_pad"] = chance.choice(["SAME_UPPER"] + ["SAME_LOWER"] * (operator != "MaxPool"))
        else:
            self.attributes["pads"] = [chance.randrange(min(self.taps, 3)) for _ in "be"]
        if "Pool" in operator and "pads" in self.attributes:
            self.attributes["ceil_mode"] = chance.randint(0, 1)
        if operator == "AveragePool" and not self.attributes.get("ceil_mode"):
            self.attributes["count_include_pad"] = chance.randint(0, 1)
        if operator == "ConvTranspose":
            self.attributes["output_padding"] = [chance.randrange(self.stride)]
            if "auto_pad" in self.attributes and chance.random() < 0.5:
                self.attributes["output_shape"] = [self.stride * (self.size - 1) + span - chance.randint(0, 3)]

    def node(self, x, name):
        inputs = f"{x} taps_{self.taps}" if "Conv" in self.operator else x
        return node(self.operator, inputs, name, **self.attributes)


class Windows(Importing):
    def setUp(self):
        super().setUp()
        self.filters = weights(np.float64, **{f"taps_{taps}": (1, 1, taps) for taps in range(1, 5)})

    def entries_for(self, draws, size_of):
        """A draw's number is its batch."""
        inputs = {f"x{n}": [n, 1, size_of(draw)] for n, draw in draws.items()}
        nodes = [draw.node(f"x{n}", f"y{n}") for n, draw in draws.items()]
        return {each["n"]: each for each in self.imported(model(nodes, inputs, self.filters))}

    def check(self, operator):
        draws = {n: Draw(operator, n) for n in range(1, DRAWS + 1)}
        fixed, opened = self.entries_for(draws, lambda draw: draw.size), self.entries_for(draws, lambda _: "length")
        self.assertGreater(len(opened), DRAWS // 5)
        for n, draw in draws.items():
            with self.subTest(size=draw.size, **draw.attributes):
                self.check_draw(draw, fixed.get(n), opened.get(n))

    def check_draw(self, draw, fixed, opened):
        x, weight = RANDOM.random((SIGNALS, draw.size)) + 1, numpy_helper.to_array(self.filters[draw.taps - 1]).ravel()
        evaluator = ReferenceEvaluator(model([draw.node("x", "y")], {"x": None}, self.filters))
        expected = evaluator.run(None, {"x": x[:, None]})[0][:, 0]
        size = expected.shape[1] if draw.operator == "ConvTranspose" else draw.size

        def some_key_agrees(fields):
            """`any` stands for each padding that could be meant."""
            window = fields["s"], fields.get("stride_w", 1), fields.get("dilation_w", 1)
            pads = [
                range(8) if fields.get(name) == "any" else [fields.get(name, 0)] for name in ("pad_w", "extra_pad_w")
            ]
            return fields.get("w", size) == size and any(
                all(
                    agree(compute(draw.operator, x[i], weight, size, *window, *each), y) for i, y in enumerate(expected)
                )
                for each in itertools.product(*pads)
            )

        if opened:
            self.assertTrue(some_key_agrees(opened), opened)
        if fixed:
            self.assertEqual((fixed["h"], fixed["r"], "w" in fixed, "any" in fixed.values()), (1, 1, True, False))
            self.assertTrue(some_key_agrees(fixed), fixed)
        else:
            anything = dict(s=draw.taps, stride_w=draw.stride, dilation_w=draw.dilation, pad_w="any", extra_pad_w="any")
            self.assertFalse(some_key_agrees(anything))

    def test_conv(self):
        self.check("Conv")

    def test_conv_transpose(self):
        self.check("ConvTranspose")

    def test_max_pool(self):
        self.check("MaxPool")

    def test_average_pool(self):
        self.check("AveragePool")
