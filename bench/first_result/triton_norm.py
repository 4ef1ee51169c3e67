"""Instance norm in Triton, one program a plane."""

import triton  # type: ignore[import-not-found, unused-ignore]
import triton.language as tl  # type: ignore[import-not-found, unused-ignore]


@triton.jit  # type: ignore[untyped-decorator]
def normalise_plane(x: tl.tensor, y: tl.tensor, eps: tl.constexpr, spatial: tl.constexpr, block: tl.constexpr) -> None:
    offsets = tl.program_id(0) * spatial + tl.arange(0, block)
    inside = tl.arange(0, block) < spatial
    values = tl.load(x + offsets, mask=inside, other=0.0)
    centred = tl.where(inside, values - tl.sum(values) / spatial, 0.0)
    tl.store(y + offsets, centred * tl.rsqrt(tl.sum(centred * centred) / spatial + eps), mask=inside)


def normalise(x: object, y: object, planes: int, spatial: int, eps: float) -> None:
    normalise_plane[(planes,)](x, y, eps, spatial, triton.next_power_of_2(spatial))
