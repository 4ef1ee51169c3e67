"""test_gemm_pytorch.py PACK [--emulate] [-k PATTERN]: a linear layer and its gradients beside PyTorch's.

Kiln takes PyTorch's tensors as they are: the weight as [n, k], and views with their strides. PyTorch works in f64, on
the same inputs. The emulator takes only the small shapes.
"""

import math
import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # for kiln_run
import kiln
import torch
from kiln_run import OPTIONS

PACK = kiln.open(OPTIONS.pack, emulate=OPTIONS.emulate)
DEVICE, MOST_PRODUCTS = ("cpu", 100_000) if OPTIONS.emulate else ("cuda", math.inf)
TOLERANCES = {torch.bfloat16: 5e-3, torch.float32: 1e-5}
SHARES = []  # each error, over its tolerance

# m, k, n
LLAMA_3 = (1, 4096, 6144), (16, 14336, 4096), (128, 4096, 4096), (4096, 4096, 6144)
GPT_2 = (8192, 768, 2304), (1024, 768, 50257)
SHAPES = *LLAMA_3, *GPT_2, (24, 40, 56), (33, 21, 35), (1001, 1003, 1005)


def normal(shape, dtype, deviation=1):
    return (deviation * torch.randn(shape, device=DEVICE)).to(dtype)


def unwritten(shape, dtype):
    return torch.full(shape, math.nan, dtype=dtype, device=DEVICE)


def ours(x, weight, bias, dy):
    y, dx = unwritten(dy.shape, x.dtype), unwritten(x.shape, x.dtype)
    dweight, dbias = unwritten(weight.shape, torch.float32), unwritten(bias.shape, torch.float32)
    PACK.call("gemm_fwd", weight_layout="nk", x=x, weight=weight, bias=bias, y=y)
    PACK.call("gemm_dx", weight_layout="nk", dy=dy, weight=weight, dx=dx)
    PACK.call("gemm_dw", weight_layout="nk", x=x, dy=dy, dweight=dweight, dbias=dbias)
    return y, dx, dweight, dbias


def theirs(x, weight, bias, dy):
    inputs = [tensor.double().requires_grad_() for tensor in (x, weight, bias)]
    y = torch.nn.functional.linear(*inputs)
    return y.detach(), *torch.autograd.grad(y, inputs, dy.double())


class Linear(unittest.TestCase):
    def check(self, dtype, gap=0):
        for m, k, n in (shape for shape in SHAPES if math.prod(shape) <= MOST_PRODUCTS):
            torch.manual_seed(1)
            x, dy = normal((m, k + gap), dtype)[:, gap:], normal((m, n + gap), dtype)[:, :n]
            layer = x, normal((n, k), dtype, k**-0.5), normal(n, torch.float32), dy
            for name, actual, expected in zip(
                ("y", "dx", "dweight", "dbias"), ours(*layer), theirs(*layer), strict=True
            ):
                # dweight is f32, but from the tensor cores, and so has the op's tolerance for those.
                tolerance = 1e-3 if name == "dweight" and dtype != torch.float32 else TOLERANCES[actual.dtype]
                error = ((actual.double() - expected).norm() / expected.norm()).item()
                with self.subTest(name, m=m, k=k, n=n):
                    self.assertLessEqual(error, tolerance)
                    SHARES.append(error / tolerance)

    def test_bf16(self):
        self.check(torch.bfloat16)

    def test_bf16_columns_of_wider_tensors(self):
        self.check(torch.bfloat16, gap=64)

    def test_f32(self):
        self.check(torch.float32)


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    print(f"{len(SHARES)} tensors agree with PyTorch; the worst is at {max(SHARES, default=0):.2f} of its tolerance")
    sys.exit(not (result.wasSuccessful() and SHARES))
