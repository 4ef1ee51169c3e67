"""GGUF's quantised blocks: random ones, and the weights that they stand for, in f64.

A decoder takes a block in each row, and gives its 256 weights in that row."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from contenders import DEVICE
from layers import BadInput

BLOCK_WEIGHTS = 256


def half(blocks: torch.Tensor, offset: int) -> torch.Tensor:
    return blocks[:, offset : offset + 2].contiguous().view(torch.float16).double()


def unpack(packed: torch.Tensor, bits: int, run: int) -> torch.Tensor:
    """Each run of so many bytes holds several runs of numbers, the first in its lowest bits."""
    runs = packed.unflatten(1, (-1, run))
    return torch.stack([(runs >> shift) & (2**bits - 1) for shift in range(0, 8, bits)], dim=2).flatten(1)


def decode_q4_k(blocks: torch.Tensor) -> torch.Tensor:
    """f16 d and dmin; a 6-bit scale and minimum for each 32 weights; 4-bit quants. d * scale * q - dmin * minimum."""
    scales, minimums, nibbles = blocks[:, 4:16].split(4, dim=1)

    def all_eight(first_four: torch.Tensor, low_bits: torch.Tensor) -> torch.Tensor:
        return torch.cat([first_four & 63, (first_four >> 6 << 4) | low_bits], dim=1)

    steps = half(blocks, 0) * all_eight(scales, nibbles & 15)
    offsets = half(blocks, 2) * all_eight(minimums, nibbles >> 4)
    quants = unpack(blocks[:, 16:], bits=4, run=32).unflatten(1, (8, 32))
    return (steps.unsqueeze(2) * quants - offsets.unsqueeze(2)).flatten(1)


def decode_q6_k(blocks: torch.Tensor) -> torch.Tensor:
    """The quants' low 4 bits; their high 2; a signed 8-bit scale for each 16 weights; f16 d. d * scale * (q - 32)."""
    quants = unpack(blocks[:, :128], bits=4, run=64) | (unpack(blocks[:, 128:192], bits=2, run=32) << 4)
    steps = half(blocks, 208) * blocks[:, 192:208].contiguous().view(torch.int8)
    return (steps.unsqueeze(2) * (quants.unflatten(1, (16, 16)).double() - 32)).flatten(1)


@dataclass(frozen=True)
class BlockType:
    size: int
    halves: dict[int, float]  # by its offset, the typical size of each f16 field. These centre the weights on zero.
    decoder: Callable[[torch.Tensor], torch.Tensor]

    def random_matrix(self, n: int, k: int) -> torch.Tensor:
        """Any bytes are valid, but for those of the f16 fields, which must be finite."""
        blocks = torch.randint(256, (n * k // BLOCK_WEIGHTS, self.size), dtype=torch.uint8, device=DEVICE)
        for offset, typical in self.halves.items():
            values = typical * (torch.rand(len(blocks), 1, device=DEVICE) + 0.5)
            blocks[:, offset : offset + 2] = values.half().view(torch.uint8)
        return blocks.view(n, -1)

    def decode(self, matrix: torch.Tensor) -> torch.Tensor:
        return self.decoder(matrix.view(-1, self.size)).view(len(matrix), -1)


TYPES = {"q4_k": BlockType(144, {0: 2e-4, 2: 1.5e-3}, decode_q4_k), "q6_k": BlockType(210, {208: 1e-4}, decode_q6_k)}


def block_type(name: str) -> BlockType:
    if name not in TYPES:
        raise BadInput(f"families/blocks.py has no decoder for type={name}, only for {', '.join(TYPES)}")
    return TYPES[name]
