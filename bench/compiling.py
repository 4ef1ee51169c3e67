"""torch.compile as a peer. A shape takes seconds to compile, so worker processes first fill its cache on disk."""

import contextlib
import multiprocessing
import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import Any, NoReturn

import torch
import torch._inductor.config
from contenders import Contender, Tensors, configure_pytorch, load_family
from layers import Key
from torch._dynamo.utils import counters

MOST_WORKERS = 14  # each holds a CUDA context and a layer's inputs

torch._inductor.config.compile_threads = 1  # else every worker starts a pool of its own


class Cached(Exception):
    pass


def compile_only(graph: Any, examples: Any) -> Callable[..., NoReturn]:
    """A back end that does not run its kernels: their first run tunes them, which must wait until the GPU is quiet."""
    torch._inductor.compile(graph, examples)

    def stop(*_: Any) -> NoReturn:
        raise Cached

    return stop


class Compiled:
    """A contender's `call`, compiled for the shapes that it is first given."""

    def __init__(self, function: Callable[[Tensors], Any]) -> None:
        # The cache's key is a pickle, which credits some of torch's constants to the first module that has imported
        # torch. In a worker that would be this alias of the main module, and its keys would be of no use.
        sys.modules.pop("__mp_main__", None)
        torch.compiler.reset()  # one function may be compiled for only a few shapes
        self.function = function
        self.compiled = torch.compile(function, fullgraph=True, dynamic=False)

    def __call__(self, tensors: Tensors) -> Any:
        return self.compiled(tensors)

    def fill_cache(self, tensors: Tensors) -> None:
        with contextlib.suppress(Cached):
            torch.compile(self.function, fullgraph=True, dynamic=False, backend=compile_only)(tensors)


def cache_misses() -> int:
    return int(counters["inductor"]["fxgraph_cache_miss"])


def compile_peers(workload: str, key: Key) -> None:
    configure_pytorch(key.precision)  # the settings are part of the cache's key
    family = load_family(workload)
    for peer in family.peers(key).values():
        if isinstance(peer, Contender) and isinstance(peer.call, Compiled):
            peer.call.fill_cache(peer.prepare(family.inputs(key)))
    torch.cuda.empty_cache()


def fill_cache(workload: str, keys: list[Key]) -> None:
    workers = max(1, min(len(keys), len(os.sched_getaffinity(0)) - 1, MOST_WORKERS))
    print(f"{workload}: compiling peers in {workers} processes", flush=True)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        jobs = {pool.submit(compile_peers, workload, key): key for key in keys}
        for done, job in enumerate(as_completed(jobs), 1):
            if error := job.exception():
                print(f"  {jobs[job]} is not cached: {error}", flush=True)
            elif done % 20 == 0:
                print(f"  {done} of {len(keys)}", flush=True)
