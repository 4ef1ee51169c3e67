"""One key: times Kiln's packs, the peers and a copy or the stream side by side, and checks what they computed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import floor
import torch
from contenders import (
    DEVICE,
    PEER_LENIENCY,
    Contender,
    Family,
    check_outputs,
    configure_pytorch,
    in_f64,
    kiln_contender,
    peer_of,
)
from layers import Key
from rotation import choose_rotation
from rows import COPY, STREAM
from stored import Stored
from stream import record_streams
from timing import Recording, time_calls


@dataclass(frozen=True)
class Outcome:
    microseconds: dict[str, float]  # of the contenders that were right, of the copy or stream, and the stored ones
    errors: dict[str, float]  # of the contenders that were right
    failures: dict[str, str]
    floor_us: float


def best_ways(microseconds: dict[str, float]) -> dict[str, float]:
    best: dict[str, float] = {}
    for entry, time in microseconds.items():
        best[peer_of(entry)] = min(time, best.get(peer_of(entry), time))
    return best


@contextmanager
def noting_failure(failures: dict[str, str], name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        failures[name] = f"{type(error).__name__}: {error}"


def hold_contest(family: Family, key: Key, plans: dict[str, Any], without: Collection[str]) -> Outcome:
    configure_pytorch(key.precision)
    torch.manual_seed(1)
    inputs = family.inputs(key)
    expected = family.formula(key, in_f64(inputs))

    plan = plans["tuned"]
    fewest_bytes = sum(plan.arguments[name].nbytes for name in [*inputs, *expected]) - family.unread_bytes(key)
    moving_us = fewest_bytes / floor.bytes_per_us()
    computing_us = plan.flops / floor.flops_per_us(family.multiplies_in or key.precision)
    floor_us = max(moving_us, computing_us)
    rotation = choose_rotation(fewest_bytes, floor_us, torch.cuda.get_device_properties(DEVICE).L2_cache_size)

    recordings: dict[str, Recording] = {}
    errors: dict[str, float] = {}
    failures: dict[str, str] = {}
    with noting_failure(failures, STREAM if family.streamed else COPY):
        if family.streamed:
            recordings |= record_streams(inputs[family.streamed], rotation)
        elif family.is_beside_copy:
            recordings |= floor.record_copies(fewest_bytes, rotation)

    def enter(name: str, contender: Contender, tolerance: float) -> None:
        with noting_failure(failures, name):
            recording = Recording(contender.call, contender.prepare(inputs), rotation)
            recording.graph.replay()
            errors[name] = check_outputs(contender.finish(recording.result), expected, tolerance)
            recordings[name] = recording

    for name, plan in plans.items():
        enter(name, kiln_contender(plan, list(expected)), family.tolerance(key))
    peers = {entry: peer for entry, peer in family.peers(key).items() if peer_of(entry) not in without}
    for name, peer in peers.items():
        if isinstance(peer, Contender):
            enter(name, peer, family.tolerance(key) * PEER_LENIENCY)

    times = best_ways(time_calls(recordings, rotation.flush_bytes, is_rested=computing_us > moving_us))
    for name, peer in peers.items():
        if isinstance(peer, Stored):
            times |= peer.times_on(torch.cuda.get_device_name(), name, times.get(STREAM))
    return Outcome(times, errors, failures, floor_us)
