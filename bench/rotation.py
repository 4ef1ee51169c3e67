"""How many calls a graph holds, and on which sets of buffers."""

import math
from dataclasses import dataclass

MOST_CALLS = 2000
REPLAY_US = 1000  # long enough to hide the few microseconds that a replay takes to start
LONGEST_REPLAY_US = 30_000
QUICKEST_CALL_US = 2


@dataclass(frozen=True)
class Rotation:
    sets: int
    calls: int
    flush_bytes: int = 0  # moved before each replay, if a graph cannot hold enough sets

    def turns(self, call_us: float) -> list[int]:
        """The set of each call. A slow contender makes fewer calls, and the other graphs' replays flush L2 for it.

        The last call has a set of its own, so that one replay updates its in/out arguments exactly once."""
        calls = min(self.calls, math.ceil(LONGEST_REPLAY_US / call_us))
        return [*(index % self.sets for index in range(calls - 1)), self.sets]


def choose_rotation(set_bytes: int, floor_us: float, l2_bytes: int) -> Rotation:
    sets = max(2 * l2_bytes // set_bytes + 1, 2)
    if sets > MOST_CALLS:
        return Rotation(MOST_CALLS, MOST_CALLS, flush_bytes=2 * l2_bytes)
    rounds = math.ceil(REPLAY_US / max(floor_us, QUICKEST_CALL_US) / sets)
    return Rotation(sets, rounds * sets)
