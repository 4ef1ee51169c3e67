"""cuBLAS's first result: the product of two small f32 matrices."""

from ctypes import byref, c_float, c_void_p

import numpy as np
from nvidia_calls import Context, Library, find_library
from problem import random, relative_error, unwritten
from stopwatch import Stopwatch

PACKAGE = "nvidia-cublas"
CUBLAS_OP_N = 0
SIDE = 256


def multiply(cublas: Library, a: c_void_p, b: c_void_p, product: c_void_p) -> None:
    cublas.call(
        "cublasSgemm_v2",
        cublas.create("cublasCreate_v2"),
        *(CUBLAS_OP_N, CUBLAS_OP_N, SIDE, SIDE, SIDE),
        *(byref(c_float(1)), b, SIDE, a, SIDE),  # swapped, since it takes each matrix to be column-major
        *(byref(c_float(0)), product, SIDE),
    )


def main() -> None:
    path = find_library(PACKAGE, "libcublas.so.13")
    (a, b), product = random(2, SIDE, SIDE), unwritten(SIDE, SIDE)

    stopwatch = Stopwatch()
    context = Context()
    device_a, device_b, device_product = map(context.upload, (a, b, product))
    stopwatch.context_is_ready()
    multiply(Library(path), device_a, device_b, device_product)
    context.synchronise()
    stopwatch.stop()

    context.download(device_product, product)
    stopwatch.report(PACKAGE, relative_error(product, a.astype(np.float64) @ b))


if __name__ == "__main__":
    main()
