"""The one way in which everything is timed: replays of a CUDA graph whose calls rotate over more than twice L2."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from contenders import DEVICE
from torch.utils._pytree import tree_map

MOST_CALLS = 2000
REPLAYS = 7
REPLAY_US = 1000  # long enough to hide the few microseconds that a replay takes to start
QUICKEST_CALL_US = 2


@dataclass(frozen=True)
class Rotation:
    sets: int
    calls: int
    flush_bytes: int = 0  # moved before each replay, if a graph cannot hold enough sets


def choose_rotation(set_bytes: int, floor_us: float) -> Rotation:
    beyond_l2 = 2 * torch.cuda.get_device_properties(DEVICE).L2_cache_size
    sets = max(beyond_l2 // set_bytes + 1, 2)
    if sets > MOST_CALLS:
        return Rotation(MOST_CALLS, MOST_CALLS, flush_bytes=beyond_l2)
    rounds = math.ceil(REPLAY_US / max(floor_us, QUICKEST_CALL_US) / sets)
    return Rotation(sets, rounds * sets)


class Recording:
    """A graph of many calls. After a replay, `result` holds what the last of them returned."""

    def __init__(self, call: Callable[[Any], Any], tensors: Any, rotation: Rotation) -> None:
        self.call = call  # the graph uses whatever memory this holds
        self.calls = rotation.calls
        self.sets = [tree_map(torch.clone, tensors) for _ in range(rotation.sets)]
        call(tensors)  # loading, compiling and tuning cannot be captured
        torch.cuda.synchronize()

        # A result that was dropped would give its buffers to the next call, and they would stay in L2.
        self.results: list[Any] = [None] * rotation.sets
        self.graph = torch.cuda.CUDAGraph()
        self.graph.capture_begin()  # torch.cuda.graph would first empty the allocator's cache, which is slow
        try:
            for index in range(rotation.calls):
                self.results[index % rotation.sets] = call(self.sets[index % rotation.sets])
        finally:
            self.graph.capture_end()

    @property
    def result(self) -> Any:
        return self.results[-1]


def time_calls(recordings: dict[str, Recording], flush_bytes: int = 0) -> dict[str, float]:
    """The median microseconds of a call. The graphs take turns, so that they share any drift of the GPU's clocks."""
    scratch = torch.empty((2, flush_bytes // 2), dtype=torch.uint8, device=DEVICE)

    def replay(recording: Recording) -> tuple[Any, Any]:
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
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
