"""One key: times Kiln's packs, the peers and a plain copy side by side, and checks what each of them computed."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import floor
import torch
from contenders import DEVICE, Contender, Family, check_outputs, configure_pytorch, kiln_contender, peer_of
from layers import Key
from rotation import choose_rotation
from timing import Recording, time_calls

PEER_LENIENCY = 10  # a peer may keep its statistics or sums in a narrower type, and still counts


@dataclass(frozen=True)
class Outcome:
    microseconds: dict[str, float]  # of the contenders that were right, and of "copy"
    failures: dict[str, str]
    floor_us: float


def best_ways(microseconds: dict[str, float]) -> dict[str, float]:
    best: dict[str, float] = {}
    for entry, time in microseconds.items():
        best[peer_of(entry)] = min(time, best.get(peer_of(entry), time))
    return best


def hold_contest(family: Family, key: Key, plans: dict[str, Any], without: Collection[str]) -> Outcome:
    configure_pytorch(key.precision)
    torch.manual_seed(1)
    inputs = family.inputs(key)
    expected = family.formula(key, {name: x.double() if x.is_floating_point() else x for name, x in inputs.items()})

    plan = plans["tuned"]
    fewest_bytes = sum(plan.arguments[name].nbytes for name in [*inputs, *expected])
    floor_us = floor.floor_us(fewest_bytes, plan.flops, key.precision)
    rotation = choose_rotation(fewest_bytes, floor_us, torch.cuda.get_device_properties(DEVICE).L2_cache_size)

    def record_and_check(contender: Contender, tolerance: float) -> Recording:
        recording = Recording(contender.call, contender.prepare(inputs), rotation)
        recording.graph.replay()
        check_outputs(contender.finish(recording.result), expected, tolerance)
        return recording

    ours = {name: kiln_contender(plan, list(expected)) for name, plan in plans.items()}
    peers = {entry: peer for entry, peer in family.peers(key).items() if peer_of(entry) not in without}
    recordings, stored, failures = floor.record_copies(fewest_bytes, rotation), {}, {}
    for name, contender in {**ours, **peers}.items():
        if not isinstance(contender, Contender):
            stored[name] = contender
            continue
        try:
            recordings[name] = record_and_check(
                contender, family.tolerance(key) * (1 if name in ours else PEER_LENIENCY)
            )
        except Exception as error:
            failures[name] = f"{type(error).__name__}: {error}"
    return Outcome(best_ways(time_calls(recordings, rotation.flush_bytes) | stored), failures, floor_us)
