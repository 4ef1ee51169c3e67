"""Large, odd and damaged files. Damage gets exit status 1, no output, and a message with the file and the byte."""

import os
import subprocess

import models
import yaml
from graphs import Importing, entry, model, node, weights
from onnx import TensorProto

GRAPH, NODE, ATTRIBUTE, SUBGRAPH, INITIALIZER, RAW_DATA = 7, 1, 5, 6, 5, 9  # fields' numbers in onnx.proto
ENTRIES = [entry("gemm_fwd", m=2, k=8, n=5)]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, content, more=0):
    """With a length that also counts `more` bytes after the content."""
    return varint(number << 3 | 2) + varint(len(content) + more) + content


class Files(Importing):
    def setUp(self):
        super().setUp()
        self.network = model([node("MatMul", "x w", "y")], dict(x=[2, 8], w=[8, 5]))
        self.sound = self.network.SerializeToString()

    def refused(self, content, *texts):
        self.path.write_bytes(content)
        result = models.run_import(self.path)
        self.assertEqual((result.returncode, result.stdout), (1, ""), result.stderr)
        for text in f"{self.path}: error: ", *texts:
            self.assertIn(text, result.stderr)

    def with_graph(self, addition, more=0):
        """The model with its graph last, and this at the end of that."""
        graph = self.network.graph.SerializeToString()
        return self.sound.replace(field(GRAPH, graph), b"") + field(GRAPH, graph + addition, more)

    def test_content_decides_the_format(self):
        other = self.folder / "other.gguf"
        other.write_bytes(self.sound)
        models.write(self.path, [("a", "q8_0", (2, 32))])
        self.assertEqual(self.imported(other, self.path, other)[:2], [*ENTRIES, models.entry("q8_0", 32, 2)])
        self.assertEqual(self.imported("-", "-", input=self.sound), ENTRIES)

    def test_weights_are_not_kept(self):
        def write(size):
            tensor = TensorProto(name="large", dims=[size], data_type=TensorProto.UINT8).SerializeToString()
            start = self.with_graph(field(INITIALIZER, tensor + field(RAW_DATA, b"", size), size), size)
            self.path.write_bytes(start)
            os.truncate(self.path, len(start) + size)

        limit = dict(env=os.environ | {"ASAN_OPTIONS": "max_allocation_size_mb=16"})
        write(2**37)
        self.assertEqual(self.imported(self.path, **limit), ENTRIES)
        write(2**28)
        with subprocess.Popen(["cat", self.path], stdout=subprocess.PIPE) as source:
            self.assertEqual(self.imported("-", stdin=source.stdout, **limit), ENTRIES)
        os.truncate(self.path, 2**27)
        self.assertIn(f"cut short: the file ends at byte {2**27}", models.run_import(self.path).stderr)

    def test_fields_and_types_from_the_future(self):
        self.network.graph.initializer.append(TensorProto(name="codes", dims=[2, 2], data_type=99))
        self.network.graph.node.append(node("MatMul", "codes codes", "new"))
        self.sound = self.network.SerializeToString()
        unknown = field(1000, b"\xff" * 9) + b"\xf8\x07\x01" + b"\xfd\x07" + bytes(4) + b"\xf9\x07" + bytes(8)
        self.path.write_bytes(self.with_graph(unknown) + unknown)
        self.assertEqual(self.imported(self.path), ENTRIES)
        self.assert_skipped("MatMul", "the type is number 99", "new")

    def test_names_stay_text(self):
        marks = [f"@{i}".ljust(len(name), "@") for i, name in enumerate(models.AWKWARD_NAMES)]
        nodes = [node("MatMul", given, mark) for mark in marks for given in ("x w", "w w")]
        nodes += [node(mark, "x", "y") for mark in marks] + [node("Gemm", "x w", "long" * 10000, transB=1)]
        content = model(nodes, {"x": [2, 8], marks[0]: [2, marks[3]]}, weights(w=(8, 5))).SerializeToString()
        for mark, name in zip(marks, models.AWKWARD_NAMES, strict=True):
            content = content.replace(mark.encode(), name)
        self.path.write_bytes(content)
        self.assertEqual(self.imported(self.path), ENTRIES)
        self.assertIn(r"a\x0a  - {op: absent}", self.printed)
        self.assertTrue(all(line.startswith("kilnc: ") and line.isprintable() for line in self.said.splitlines()))
        self.assertLess(len(self.printed), 2000)

    def test_truncations(self):
        opset = self.sound.index(field(8, self.network.opset_import[0].SerializeToString()))
        for length in 2, opset, *range(1, opset, 5), len(self.sound) - 1:
            self.refused(self.sound[:length], "cut short", f"ends at byte {length}")

    def test_bytes_changed(self):
        for place in range(1, len(self.sound), 2):
            self.path.write_bytes(self.sound[:place] + bytes([self.sound[place] ^ 0x85]) + self.sound[place + 1 :])
            result = models.run_import(self.path)
            if result.returncode == 0:
                self.assertTrue(yaml.safe_load(result.stdout)["kernels"])
            else:
                self.assertEqual(result.stdout, "")
                self.assertIn("error: ", result.stderr)

    def test_each_rule(self):
        end = len(self.sound)
        for content, text in [
            (self.sound + bytes(9), f"at byte {end}: a field of ModelProto has the number 0"),
            (self.sound + b"\x0a\0", f"at byte {end}: ModelProto.ir_version has wire type 2, and must have 0"),
            (self.sound + b"\xfb\x07", f"at byte {end}: field 127 of ModelProto has wire type 3"),
            (self.sound + b"\x08" + b"\xff" * 11, f"at byte {end}: a number takes more than 10 bytes"),
            (self.sound * 2, f"at byte {end + 2}: ModelProto.graph is given twice"),
            (self.with_graph(field(NODE, b"", 1)), f"GraphProto.node takes 1 bytes from byte {end + 2}, and must end"),
            (self.with_graph(field(2, b"", 2**28), 2**28), "without its weights a model may take 128 MiB"),
            (self.with_graph(field(INITIALIZER, field(1, b"\x80"))), "a packed list of numbers is malformed"),
            (b"", "the file is empty"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
            (
                b"PK\3\4",
                r"starts with 'PK\x03\x04', which neither an ONNX nor a GGUF model does; if it is a checkpoint",
            ),
        ]:
            with self.subTest(text):
                self.refused(content, text)

    def test_nesting(self):
        def nest(depth):
            content = b""
            for _ in range(depth - 1):
                content = field(NODE, field(ATTRIBUTE, field(SUBGRAPH, content)))
            return self.with_graph(content)

        self.path.write_bytes(nest(32))
        self.assertEqual(self.imported(self.path), ENTRIES)
        self.refused(nest(10000), "graphs are nested 33 deep, and the most is 32")
