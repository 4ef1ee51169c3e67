"""cuDNN's first result: instance norm, as the batch norm of one sample whose channels are all the planes."""

from ctypes import byref, c_double, c_float, c_void_p

import numpy as np
from nvidia_calls import Context, Library, find_library
from problem import EPS, PLANES, SPATIAL, normalised, random, relative_error, unwritten
from stopwatch import Stopwatch

PACKAGE = "nvidia-cudnn-cu13"
CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, CUDNN_BATCHNORM_SPATIAL = 0, 0, 1


def describe(cudnn: Library, height: int) -> c_void_p:
    descriptor = cudnn.create("cudnnCreateTensorDescriptor")
    cudnn.call("cudnnSetTensor4dDescriptor", descriptor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, PLANES, height, 1)
    return descriptor


def normalise(cudnn: Library, x: c_void_p, y: c_void_p, scale: c_void_p, bias: c_void_p) -> None:
    handle = cudnn.create("cudnnCreate")
    tensor, parameter = describe(cudnn, SPATIAL), describe(cudnn, 1)
    cudnn.call(
        "cudnnBatchNormalizationForwardTraining",
        handle,
        CUDNN_BATCHNORM_SPATIAL,
        *(byref(c_float(1)), byref(c_float(0))),  # alpha, beta
        *(tensor, x, tensor, y),
        *(parameter, scale, bias),
        *(c_double(1), None, None),  # no running statistics
        c_double(EPS),
        *(None, None),  # and none saved
    )


def main() -> None:
    path = find_library(PACKAGE, "libcudnn.so.9")
    x, y = random(PLANES, SPATIAL), unwritten(PLANES, SPATIAL)
    scale, bias = np.ones(PLANES, np.float32), np.zeros(PLANES, np.float32)

    stopwatch = Stopwatch()
    context = Context()
    device_x, device_y, device_scale, device_bias = map(context.upload, (x, y, scale, bias))
    stopwatch.context_is_ready()
    normalise(Library(path), device_x, device_y, device_scale, device_bias)
    context.synchronise()
    stopwatch.stop()

    context.download(device_y, y)
    stopwatch.report(PACKAGE, relative_error(y, normalised(x)))


if __name__ == "__main__":
    main()
