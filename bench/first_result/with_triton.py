"""with_triton.py [CACHE]: Triton's first result, with that folder as its cache, or else with an empty one."""

import os
import sys
import tempfile

from problem import EPS, PLANES, SPATIAL, normalised, random, relative_error, unwritten
from stopwatch import Stopwatch


def main(cache: str) -> None:
    os.environ["TRITON_CACHE_DIR"] = cache
    x, y = random(PLANES, SPATIAL), unwritten(PLANES, SPATIAL)

    # The imports are part of what is timed.
    stopwatch = Stopwatch()
    import torch  # type: ignore[import-not-found, unused-ignore]

    device_x, device_y = torch.from_numpy(x).cuda(), torch.from_numpy(y).cuda()
    torch.cuda.synchronize()
    if "triton" in sys.modules:
        raise RuntimeError("this PyTorch imports Triton itself, so the two cannot be timed apart")
    stopwatch.context_is_ready()
    import triton_norm

    triton_norm.normalise(device_x, device_y, PLANES, SPATIAL, EPS)
    torch.cuda.synchronize()
    stopwatch.stop()

    stopwatch.report("triton", relative_error(device_y.cpu().numpy(), normalised(x)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty:
        main(sys.argv[1] if len(sys.argv) > 1 else empty)
