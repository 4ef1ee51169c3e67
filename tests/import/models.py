"""GGUF files from the gguf package, and `kilnc import` on them. `models.py FILE` writes a sample for the example."""

import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import gguf
import numpy as np
import yaml

SERVED = ["q4_k", "q5_k", "q6_k", "q8_0", "q4_0", "q5_0"]
AWKWARD_NAMES = [
    b"a\n  - {op: absent}",
    b"b\r\x00\x1b[2J\x7f",
    "c\x85- x\u2028- y\ufffe".encode(),
    b"d\xff\xed\xa0\x80",
    b"e: [%s%n #'\"",
    b"f\n---\n",
]


def random_blocks(kind, shape, random):
    """Bytes below 0x40 in the odd places keep every f16 scale finite."""
    blocks = random.integers(0, 256, gguf.quant_shape_to_byte_shape(shape, kind), np.uint8)
    blocks[..., 1::2] &= 0x3F
    return blocks


def write(path, tensors, keys=(), alignment=None, with_data=True, fill=None, **options):
    """A tensor is (name, type, shape), outermost first, and a key is add_key_value's arguments."""
    writer = gguf.GGUFWriter(path, "llama", **options)
    if alignment:
        writer.add_custom_alignment(alignment)
    for key in keys:
        writer.add_key_value(*key)
    random = np.random.default_rng(0)
    for name, type_name, shape in tensors:
        kind = gguf.GGMLQuantizationType[type_name.upper()] if isinstance(type_name, str) else type_name
        if with_data:
            blocks = random_blocks(kind, shape, random)
            if name in (fill or {}):
                blocks[...] = fill[name]
            writer.add_tensor(name, blocks, raw_dtype=kind)
        else:
            weights, size = gguf.GGML_QUANT_SIZES.get(kind, (1, 1))
            writer.add_tensor_info(name, shape, np.float32, math.prod(shape) // weights * size, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    if with_data:
        writer.write_tensors_to_file()
    else:
        writer.write_ti_data_to_file()
    writer.close()
    return path


def run_import(*arguments, **options):
    result = subprocess.run(["kilnc", "import", *arguments], capture_output=True, timeout=120, **options)
    result.stdout, result.stderr = result.stdout.decode("ascii"), result.stderr.decode()
    assert result.returncode in (0, 1), result
    assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr, result.stderr
    return result


def entry(type_name, k, n):
    return {"op": "qgemv", "type": type_name, "k": k, "n": n, "m": "1..16"}


def entries_in(manifest):
    """Those of qgemv. One of dequantize must follow them, with each of their types once."""
    document = yaml.safe_load(manifest)
    assert list(document) == ["kernels"], manifest
    *products, last = document["kernels"]
    assert last == {"op": "dequantize", "type": list(dict.fromkeys(each["type"] for each in products))}, manifest
    return products


def entries_for(*paths):
    """By the gguf package's reader."""
    tensors = [tensor for path in paths for tensor in gguf.GGUFReader(path).tensors if len(tensor.shape) >= 2]
    matrices = dict.fromkeys((tensor.tensor_type.name.lower(), *map(int, tensor.shape[:2])) for tensor in tensors)
    return [entry(*matrix) for matrix in matrices if matrix[0] in SERVED]


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / "model.gguf"


if __name__ == "__main__":
    others = [("norm.weight", "f32", (7,))]
    matrices = [(f"{name}.weight", name, (19, 512)) for name in [*SERVED, "q2_k"]]
    write(sys.argv[1], [*others, *matrices, ("experts.weight", "q4_k", (8, 5, 256))], alignment=64)
