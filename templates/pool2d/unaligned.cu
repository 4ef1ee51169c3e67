// For any address and any shape, an element at a time.
#include "pool2d.h"
#include "primitives.cuh"

namespace pool2d::unaligned {
constexpr int priority = 0;
constexpr int width = 1;
using Index = uint64_t;

#include "windows.cuh"

auto recipe() { launch_windows(); }
}
