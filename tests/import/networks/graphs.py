"""ONNX models from the onnx package, and `kilnc import` on them."""

import re

import numpy as np
import onnx
import yaml
from models import InFolder, run_import
from onnx import TensorProto, helper, numpy_helper

RANDOM = np.random.default_rng(0)


def node(operator, inputs, name, outputs=None, **attributes):
    """Its output is named as it is."""
    return helper.make_node(operator, inputs.split(), outputs or [name], name, **attributes)


def weights(dtype=np.float32, **shapes):
    return [numpy_helper.from_array(RANDOM.random(shape).astype(dtype), name) for name, shape in shapes.items()]


def graph(nodes, inputs, constants=(), element=TensorProto.FLOAT):
    declared = [helper.make_tensor_value_info(name, element, shape) for name, shape in inputs.items()]
    return helper.make_graph(nodes, "graph", declared, [onnx.ValueInfoProto(name=nodes[-1].output[0])], constants)


def model(nodes, inputs, constants=(), element=TensorProto.FLOAT, opset=22, **options):
    """As some exporters leave it: with the shapes of its inputs only."""
    sets = [helper.make_opsetid("", opset), helper.make_opsetid("vendor", 1)]
    return helper.make_model(graph(nodes, inputs, constants, element), opset_imports=sets, **options)


def inferred(*arguments, **options):
    return onnx.shape_inference.infer_shapes(model(*arguments, **options), data_prop=True)


def small_network(shape):
    nodes = [
        node("Conv", "x filters", "conv", pads=[1, 1, 1, 1], strides=[2, 2]),
        node("Relu", "conv", "relu"),
        node("BatchNormalization", "relu scale scale scale scale", "norm"),
        node("MaxPool", "norm", "pool", kernel_shape=[2, 2], strides=[2, 2]),
        node("GlobalAveragePool", "pool", "mean"),
        node("Flatten", "mean", "flat"),
        node("Gemm", "flat classes", "linear", transB=1),
    ]
    return model(nodes, {"x": shape}, weights(filters=(4, 3, 3, 3), scale=(4,), classes=(5, 4)))


def entry(op, **fields):
    return {"op": op, "dtype": "f32", **fields}


class Importing(InFolder):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "model.onnx"

    def imported(self, source, *arguments, **options):
        """The entries for a model or a path."""
        if isinstance(source, onnx.ModelProto):
            onnx.save(source, self.path)
            source = self.path
        result = run_import(source, *arguments, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.said, self.printed = result.stderr, result.stdout
        return yaml.safe_load(self.printed)["kernels"]

    def by_node(self, *arguments):
        """Each entry under the names in its comment."""
        entries = self.imported(*arguments)
        comments = re.findall(r"^  # (.*)", self.printed, re.MULTILINE)
        return {
            name: each
            for comment, each in zip(comments, entries, strict=True)
            for name in re.split(", | and ", comment)
        }

    def assert_skipped(self, operator, reason, name):
        line = rf"kipped {operator} \(1\), as [^\n]*{re.escape(reason)}[^\n]*: {name}\n"
        self.assertRegex(self.said, "s" + line)
        self.assertRegex(self.printed, "# S" + line)
