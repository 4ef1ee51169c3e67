"""What a family provides, and Kiln as one more contender beside its peers."""

import importlib
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import torch
from layers import BadInput, Key
from stored import Stored

Tensors = dict[str, torch.Tensor]  # by the names of the op's arguments

DEVICE = "cuda"
DTYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64}
PEER_LENIENCY = 10  # a peer may keep its statistics or sums in a narrower type, and still counts


@dataclass(frozen=True)
class Contender:
    """Only `call` is timed. `prepare` turns the op's inputs into its argument, and `finish` its result into outputs."""

    call: Callable[[Any], Any]
    prepare: Callable[[Tensors], Any] = dict  # gives tensors, in any lists and dicts
    finish: Callable[[Any], Tensors] = dict


@dataclass(frozen=True)
class Family:
    """The FAMILY of a module in families/."""

    # Random inputs of the typical call, on DEVICE, in the op's types and shapes.
    inputs: Callable[[Key], Tensors]
    # The outputs of the typical call, in/out arguments too. Floating-point inputs come as float64.
    formula: Callable[[Key, Tensors], Tensors]
    # The relative L2 error that the op promises.
    tolerance: Callable[[Key], float]
    # Those that apply to the key. A peer may enter several times, as PEER/WAY, and its best time counts.
    peers: Callable[[Key], dict[str, Contender | Stored]]

    streamed: str = ""  # an input that is nearly all of a call's bytes: its stream is then timed in the copy's place
    multiplies_in: str = ""  # the type of the GEMM whose rate gives the floor, if it is not the key's
    is_also_serial: bool = False  # whether the tuned pack is timed with no overlap between launches as well
    is_beside_copy: bool = True  # whether a copy of the call's bytes is timed too
    # How many of the inputs' bytes no output depends on. They count neither for the floor nor for filling L2.
    unread_bytes: Callable[[Key], int] = lambda _: 0
    # For each op whose rows do not depend on the batch m, the input that holds them.
    batched: dict[str, str] = field(default_factory=dict)


def load_family(workload: str) -> Family:
    """The one whose name starts the workload's."""
    names = [path.stem for path in Path(__file__).parent.glob("families/*.py") if workload.startswith(path.stem)]
    if not names:
        raise BadInput(f"the name of the workload '{workload}' must start with that of a module in families/")
    return cast(Family, importlib.import_module(f"families.{max(names, key=len)}").FAMILY)


def peer_of(entry: str) -> str:
    return entry.partition("/")[0]


def configure_pytorch(precision: str) -> None:
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = precision == "tf32"


def kiln_contender(plan: Any, outputs: list[str]) -> Contender:
    workspace = torch.empty(max(plan.workspace_bytes, 1), dtype=torch.uint8, device=DEVICE)

    def unwritten(name: str) -> torch.Tensor:
        argument = plan.arguments[name]
        return torch.full(argument.shape, math.nan, dtype=DTYPES[argument.dtype], device=DEVICE)

    def call(tensors: Tensors) -> Tensors:
        plan(**tensors, workspace=workspace)
        return {name: tensors[name] for name in outputs}

    return Contender(call, prepare=lambda inputs: {name: unwritten(name) for name in outputs} | inputs)


def in_f64(inputs: Tensors) -> Tensors:
    return {name: x.double() if x.is_floating_point() else x for name, x in inputs.items()}


def check_outputs(outputs: Tensors, expected: Tensors, tolerance: float) -> float:
    """Gives the greatest of their relative L2 errors."""
    errors: list[float] = []
    for name, wanted in expected.items():
        error = ((outputs[name].reshape(wanted.shape) - wanted).norm() / wanted.norm()).item()
        if not error <= tolerance:
            raise ArithmeticError(f"{name} has a relative error of {error:.1e}, not within {tolerance:.0e}")
        errors.append(error)
    return max(errors)
