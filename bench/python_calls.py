"""python_calls.py PACK: the host's microseconds for each call from Python. PACK is that of tests/python/gpu.yaml."""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import kiln
import torch

SHAPE = 2, 16, 8, 8
BURSTS = 200
CALLS = 50  # in a burst: far fewer launches than fill the GPU's queue

Case = tuple[str, Callable[[], object]]


def microseconds(call: Callable[[], object]) -> float:
    times = []
    for _ in range(BURSTS):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(CALLS):
            call()
        times.append(time.perf_counter() - start)
    return statistics.median(times) / CALLS * 1e6


def kiln_cases(pack: kiln.Pack, convert: Callable[[Any], Any]) -> Iterator[Case]:
    def tensors(count: int, *shape: int) -> list[Any]:
        return [convert(torch.randn(shape, device="cuda")) for _ in range(count)]

    x, y, dy, dx = tensors(4, *SHAPE)
    scale, bias, dscale, dbias = tensors(4, SHAPE[1])
    mean, inv_std = tensors(2, *SHAPE[:2])
    forward = {"x": x, "scale": scale, "bias": bias, "y": y, "save_mean": mean, "save_inv_std": inv_std}
    backward = {"dy": dy, "x": x, "scale": scale, "save_mean": mean, "save_inv_std": inv_std}
    backward |= {"dx": dx, "dscale": dscale, "dbias": dbias}
    forward_plan, backward_plan = pack.infer("instance_norm_fwd", x=x), pack.infer("instance_norm_bwd", x=x)
    yield "forward, bound plan", forward_plan.bind(**forward)
    yield "forward, plan", lambda: forward_plan(**forward)
    yield "forward, by name", lambda: pack.call("instance_norm_fwd", **forward)
    yield "backward, bound plan", backward_plan.bind(**backward)
    yield "backward, plan", lambda: backward_plan(**backward)
    yield "backward, by name", lambda: pack.call("instance_norm_bwd", **backward)

    # An empty batch launches no forward kernel, which leaves the cost of all but the driver.
    empty = forward | {name: forward[name][:0] for name in ("x", "y", "save_mean", "save_inv_std")}
    empty_plan = pack.infer("instance_norm_fwd", **empty)
    yield "forward, plan, no launch", lambda: empty_plan(**empty)


def pytorch_cases() -> Iterator[Case]:
    x, dy = (torch.randn(SHAPE, device="cuda") for _ in range(2))
    scale, bias = (torch.randn(SHAPE[1], device="cuda") for _ in range(2))
    yield "forward, instance_norm", lambda: torch.nn.functional.instance_norm(x, weight=scale, bias=bias)
    inputs = [tensor.clone().requires_grad_() for tensor in (x, scale, bias)]
    y = torch.nn.functional.instance_norm(inputs[0], weight=inputs[1], bias=inputs[2])
    yield "backward, autograd.grad", lambda: torch.autograd.grad(y, inputs, dy, retain_graph=True)
    yield "one launch, torch.neg", lambda: torch.neg(x, out=dy)


def report(title: str, cases: Iterator[Case]) -> None:
    print(title)
    for name, call in cases:
        print(f"  {name:<28}{microseconds(call):7.2f} us", flush=True)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    pack = kiln.open(sys.argv[1])
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}: medians of {BURSTS} bursts of {CALLS} calls")
    report("Kiln on PyTorch tensors", kiln_cases(pack, lambda tensor: tensor))
    with torch.cuda.stream(torch.cuda.Stream()):
        report("Kiln on PyTorch tensors, another stream", kiln_cases(pack, lambda tensor: tensor))
    report("PyTorch's own", pytorch_cases())
    try:
        import cupy
    except ImportError:
        return
    report(f"Kiln on CuPy {cupy.__version__} arrays", kiln_cases(pack, cupy.from_dlpack))


if __name__ == "__main__":
    main()
