// For any address and any shape, an element at a time.

#include "batch_norm_infer.h"
#include "norm/primitives.cuh"

namespace batch_norm_infer::unaligned {
#include "inference.cuh"

constexpr int priority = 0;
constexpr int width = 1, threads = 256, batch = 4;

#include "by_runs.cuh"
}
