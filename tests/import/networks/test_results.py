"""The manifest builds, and on the emulator its keys give what ONNX's reference evaluator does."""

import subprocess

import numpy as np
from graphs import RANDOM, Importing, inferred, node, weights
from onnx import numpy_helper
from onnx.reference import ReferenceEvaluator

NORM = "scale bias running_mean running_var"

# A node, and the op's name for each of its inputs.
LAYERS = [
    (
        node("Conv", "x filters b", "conv", group=2, strides=[2, 1], dilations=[1, 2], pads=[0, 1, 1, 3]),
        "x weight bias",
    ),
    (
        node("ConvTranspose", "conv up a", "grown", strides=[3, 2], output_padding=[2, 0], pads=[1, 0, 1, 1]),
        "dy weight bias",
    ),
    (node("BatchNormalization", "grown a a a a", "norm"), f"x {NORM}"),
    (node("InstanceNormalization", "norm a a", "instance"), "x scale bias"),
    (node("MaxPool", "instance", "max", kernel_shape=[3, 2], strides=[2, 3], pads=[1, 0, 1, 0]), "x"),
    (node("MatMul", "max matrix", "folded"), "x weight"),
    (node("GlobalAveragePool", "folded", "mean"), "x"),
    (node("Flatten", "mean", "flat"), None),
    (node("Gemm", "flat classes b", "linear", transB=1), "x weight bias"),
    (node("Gemm", "flat linear", "outer", transA=1), "x dy"),
]
OUTPUTS = {"conv2d_dgrad": "dx", "gemm_dw": "dweight"}


class Results(Importing):
    def test_each_op(self):
        constants = weights(filters=(6, 2, 3, 2), up=(6, 3, 2, 3), matrix=(6, 5), classes=(6, 3), a=(3,), b=(6,))
        network = inferred([layer for layer, _ in LAYERS], {"x": ["batch", 4, 9, 7]}, constants)
        entries = self.by_node(network, "--batch", "2")
        values = ReferenceEvaluator(network).run(
            None, {"x": RANDOM.random((2, 4, 9, 7), np.float32)}, intermediate=True
        )
        values |= {tensor.name: numpy_helper.to_array(tensor) for tensor in constants}

        (self.folder / "model.yaml").write_text(self.printed + "general: false\n")  # so that only the entries answer
        subprocess.run(["kilnc", "model.yaml", "--sm", "host", "-o", ".", "--quiet"], cwd=self.folder, check=True)
        for layer, arguments in LAYERS:
            if arguments:
                with self.subTest(layer.name):
                    inputs = dict(zip(arguments.split(), map(values.get, layer.input), strict=True))
                    result, expected = self.run_entry(entries[layer.name], inputs), values[layer.name]
                    np.testing.assert_allclose(result.ravel(), expected.ravel(), rtol=1e-4, atol=1e-4)
                    if "pool" in entries[layer.name]["op"] or "conv" in entries[layer.name]["op"]:
                        self.assertEqual(result.shape, expected.shape)

    def run_entry(self, entry, inputs):
        key = " ".join(value if field == "op" else f"{field}={value}" for field, value in entry.items())
        for argument, value in inputs.items():
            np.save(self.folder / argument, value)
        command = [
            "kiln",
            "run",
            "--emulate",
            "model.kiln",
            key,
            *(f"{argument}={argument}.npy" for argument in inputs),
        ]
        command += ["--out", f"{OUTPUTS.get(entry['op'], 'y')}=result.npy"]
        subprocess.run(command, cwd=self.folder, check=True)
        return np.load(self.folder / "result.npy")
