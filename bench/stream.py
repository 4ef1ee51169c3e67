"""The stream: an ordinary launch of a kernel that only reads a tensor, 16 bytes at a load."""

from dataclasses import dataclass

import torch
import triton  # type: ignore[import-not-found, unused-ignore]
import triton.language as tl  # type: ignore[import-not-found, unused-ignore]
from contenders import DEVICE
from rotation import Rotation
from rows import STREAM
from timing import Recording

LOAD_WORDS = 4


@triton.jit(do_not_specialize=["is_checked"])  # type: ignore[untyped-decorator]
def add_words(
    words: tl.tensor, totals: tl.tensor, count: int, is_checked: int, width: tl.constexpr, loads: tl.constexpr
) -> None:
    lanes = tl.arange(0, width)
    sums = tl.zeros([width], tl.int32)
    for first in range(tl.program_id(0) * width * loads, count, tl.num_programs(0) * width * loads):
        for load in tl.static_range(loads):
            places = first + load * width + lanes
            sums += tl.load(words + places, mask=places < count, other=0)
    # A timed call next to never writes, yet the compiler cannot drop its loads.
    tl.atomic_add(totals + lanes, sums, mask=(sums == 0x12345678) | (is_checked != 0), sem="relaxed")


@dataclass(frozen=True)
class Grid:
    threads: int
    loads: int  # that a thread has in flight
    blocks_per_multiprocessor: int = 0  # or as many blocks as make a loop needless

    def blocks(self, words: int) -> int:
        most = self.blocks_per_multiprocessor * torch.cuda.get_device_properties(DEVICE).multi_processor_count
        tiles = -(-words // (self.threads * self.loads * LOAD_WORDS))
        return min(tiles, most or tiles)


GRIDS = (Grid(256, 1), Grid(256, 2), Grid(256, 4), Grid(512, 4, 2), Grid(512, 4, 4))


def record_stream(grid: Grid, words: torch.Tensor, rotation: Rotation) -> Recording:
    width = grid.threads * LOAD_WORDS
    totals = torch.zeros(width, dtype=torch.int32, device=DEVICE)
    launch = add_words[(grid.blocks(len(words)),)]

    def read(data: torch.Tensor, is_checked: int = 0) -> None:
        launch(data, totals, len(data), is_checked, width, grid.loads, num_warps=grid.threads // 32)

    read(words, is_checked=1)
    if (totals.sum() - words.sum()).item() % 2**32:
        raise ArithmeticError(f"{grid} did not read each word once")
    return Recording(read, words, rotation)


def record_streams(tensor: torch.Tensor, rotation: Rotation) -> dict[str, Recording]:
    """Which grid is fastest depends on the size."""
    words = tensor.flatten().view(torch.int32)
    return {f"{STREAM}/{way}": record_stream(grid, words, rotation) for way, grid in enumerate(GRIDS)}
