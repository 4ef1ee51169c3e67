"""The one way in which everything is timed: replays of a CUDA graph whose calls rotate over more than twice L2."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import torch
from contenders import DEVICE
from rotation import Rotation
from torch.utils._pytree import tree_map

REPLAYS = 7
REST_CYCLES = 10_000_000  # 5 ms at 2 GHz


def warm_up(call: Callable[[Any], Any], tensors: Any) -> float:
    """Loading, compiling and tuning cannot be captured. Gives the microseconds of a call, the host's included."""

    def seconds() -> float:
        start = time.perf_counter()
        call(tensors)
        torch.cuda.synchronize()
        return time.perf_counter() - start

    return 1e6 * min(seconds() for _ in range(3))


class Recording:
    """A graph of many calls, on copies of the tensors. After a replay, `result` holds what the last call returned."""

    def __init__(self, call: Callable[[Any], Any], tensors: Any, rotation: Rotation) -> None:
        turns = rotation.turns(warm_up(call, tree_map(torch.clone, tensors)))
        self.call = call  # the graph uses whatever memory this holds
        self.calls = len(turns)
        self.sets = {turn: tree_map(torch.clone, tensors) for turn in set(turns)}
        torch.cuda.synchronize()

        # A result that was dropped would give its buffers to the next call, and they would stay in L2.
        self.results = {}
        self.graph = torch.cuda.CUDAGraph()
        self.graph.capture_begin()  # torch.cuda.graph would first empty the allocator's cache, which is slow
        try:
            for turn in turns:
                self.results[turn] = call(self.sets[turn])
        finally:
            self.graph.capture_end()
        self.result = self.results[turns[-1]]


def time_calls(recordings: dict[str, Recording], flush_bytes: int = 0, is_rested: bool = False) -> dict[str, float]:
    """The median microseconds of a call. The graphs take turns, so that they share any drift of the GPU's clocks.

    Steady arithmetic would reach the power cap. With `is_rested`, the GPU runs one idle thread before each replay."""
    scratch = torch.empty((2, flush_bytes // 2), dtype=torch.uint8, device=DEVICE)

    def replay(recording: Recording) -> tuple[Any, Any]:
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        if is_rested:
            torch.cuda._sleep(REST_CYCLES)
        scratch[1].copy_(scratch[0])
        start.record()
        recording.graph.replay()
        end.record()
        return start, end

    # All is queued before anything is awaited, so that the GPU does not wait for the host. The first turn warms up.
    _, *turns = [{name: replay(recording) for name, recording in recordings.items()} for _ in range(1 + REPLAYS)]
    torch.cuda.synchronize()
    return {
        name: 1000 * statistics.median(turn[name][0].elapsed_time(turn[name][1]) for turn in turns) / recording.calls
        for name, recording in recordings.items()
    }
