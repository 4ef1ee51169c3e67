"""Whether rows keep their bits in batches of other sizes, through Kiln and through each peer as it is by default."""

from collections.abc import Collection
from typing import Any

import torch
from contenders import (
    PEER_LENIENCY,
    Contender,
    Family,
    Tensors,
    check_outputs,
    configure_pytorch,
    in_f64,
    kiln_contender,
    peer_of,
)
from invariance import KILN, Trial
from layers import Key

SIZES = (1, 2, 7, 16, 63, 64, 65, 512, 4096)
WATCHED = [m - 1 for m in SIZES]  # each batch holds the one before it, so these rows are in all that reach them


def with_batch(key: Key, m: int) -> Key:
    return Key(key.op, key.fields | {"m": str(m)})


def try_batches(family: Family, key: Key, pack: Any, without: Collection[str]) -> list[Trial]:
    """At every size of batch, whatever the key's own. It raises if a contender's rows are wrong to begin with."""
    configure_pytorch(key.precision)
    torch.manual_seed(1)
    batched = family.batched[key.op]
    inputs = family.inputs(with_batch(key, max(SIZES)))

    def given(rows: list[int] | slice) -> Tensors:
        return inputs | {batched: inputs[batched][rows]}

    expected = family.formula(with_batch(key, len(WATCHED)), in_f64(given(WATCHED)))
    (output,) = expected

    def contenders(m: int) -> dict[str, Contender]:
        found = {KILN: kiln_contender(pack.plan(str(with_batch(key, m))), [output])}
        for entry, peer in family.peers(with_batch(key, m)).items():
            if isinstance(peer, Contender) and peer_of(entry) not in without:
                found.setdefault(peer_of(entry), peer)
        return found

    def run(contender: Contender, rows: list[int] | slice) -> torch.Tensor:
        return contender.finish(contender.call(contender.prepare(given(rows))))[output]

    alone = {name: torch.cat([run(contender, [row]) for row in WATCHED]) for name, contender in contenders(1).items()}
    for name, rows in alone.items():
        check_outputs({output: rows}, expected, family.tolerance(key) * (1 if name == KILN else PEER_LENIENCY))

    changed: dict[str, list[int]] = {name: [] for name in alone}
    for count, m in enumerate(SIZES[1:], 2):
        for name, contender in contenders(m).items():
            together = run(contender, slice(m))[WATCHED[:count]]
            if not torch.equal(together.view(torch.uint8), alone[name][:count].view(torch.uint8)):
                changed[name].append(m)

    k, n = key.sizes("k", "n")
    return [Trial(key.op, key.precision, key.layout, k, n, name, SIZES[1:], tuple(changed[name])) for name in alone]
