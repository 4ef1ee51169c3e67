// Not an op, although it lies among them.
#pragma once

#include "cuda_runtime.h"

#include "other/settings.h"

struct Extent {
    int length;
    float factor;
};

namespace chain {
inline void wait() { cudaDeviceSynchronize(); }
}
