"""Where shapes are missing, the command that is printed adds them."""

import os
import re
import subprocess

import onnx
from graphs import Importing, entry, model, node, small_network, weights
from models import run_import
from onnx import helper


class Advice(Importing):
    def follow(self, text, **sizes):
        """Runs the command as a user would, with numbers in place of the sizes' names."""
        command = re.search("python3 -c .*", text)[0]
        for name, size in sizes.items():
            command = command.replace(f",{name}", f",{size}")
        subprocess.run(["bash", "-c", command], check=True)
        (written,) = self.folder.glob("*.shapes.onnx")
        entries = self.imported(written)
        self.assertNotIn("python3", self.said)
        return entries

    def test_missing_shapes_under_an_awkward_name_with_external_data(self):
        expected = self.imported(onnx.shape_inference.infer_shapes(small_network([2, 3, 8, 8])))
        self.assertNotIn("python3", self.said)

        onnx.save(small_network([2, 3, 8, 8]), self.path, save_as_external_data=True, size_threshold=0)
        path = self.path.rename(self.folder / os.fsdecode(b"it's $(a) \\b;\n\xc3\xa9.onnx"))
        entries = self.imported(path)
        self.assertIn("warning: the file lacks the shapes of 4 nodes", self.said)
        self.assertEqual(entries[0], expected[0])
        self.assertEqual(entries[-1], entry("gemm_fwd", k=4, n=5, weight_layout="nk"))
        self.assertIn(re.search("python3 -c .*", self.said)[0], self.printed)
        self.assertEqual(self.follow(self.printed), expected)

    def test_open_sizes(self):
        expected = self.imported(onnx.shape_inference.infer_shapes(small_network(["batch", 3, 8, 12])))
        self.assertNotIn("python3", self.said)

        entries = self.imported(onnx.shape_inference.infer_shapes(small_network(["batch", 3, "height", None])))
        self.assertIn("note: the sizes of 4 nodes stay run-time", self.said)
        self.assertEqual(entries[0], {field: value for field, value in expected[0].items() if field not in "hw"})
        self.assertEqual(self.follow(self.said, height=8, size_3=12), expected)

    def test_functions(self):
        body, sets = [node("MatMul", "a b", "c")], [helper.make_opsetid("", 22)]
        linear = helper.make_function("vendor", "Linear", ["a", "b"], ["c"], body, sets)
        call = node("Linear", "x w", "y", domain="vendor")
        onnx.save(model([call], {"x": [2, 8]}, weights(w=(8, 5)), functions=[linear]), self.path)
        result = run_import(self.path)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("skipped vendor.Linear (1), as it is a function of the model", result.stderr)
        self.assertEqual(self.follow(result.stderr), [entry("gemm_fwd", m=2, k=8, n=5)])

    def test_shapes_that_inference_has_missed(self):
        nodes = [node("Relu", "x", "a"), node("Mystery", "a", "b", domain="vendor"), node("MatMul", "b w", "y")]
        self.imported(onnx.shape_inference.infer_shapes(model(nodes, {"x": [2, 8]}, weights(w=(8, 5)))))
        self.assertIn(f"symbolic_shape_infer --auto_merge --input={self.path}", self.said)
