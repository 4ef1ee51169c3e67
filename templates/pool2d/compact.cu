// For tensors that 32 bits can index. In nhwc a thread takes 16 bytes of channels.
#include "pool2d.h"
#include "primitives.cuh"

namespace pool2d::compact {
constexpr int priority = 1;
constexpr int width = layout == nhwc ? 16 / size_of(dtype) : 1;
using Index = unsigned;

#include "windows.cuh"

auto recipe() {
    require(c % width == 0, "c={c} must be a multiple of 16 bytes");
    require(greatest(greatest(r, s), greatest(stride_h, stride_w)) < 1 << 30, "the window is too large");
    require(n * c * greatest(h, y_height()) * greatest(w, y_width()) < 1 << 30, "the tensors are too large");
    if (width > 1)
        require(aligned(x, 16) && aligned(y, 16), "the tensors must be 16-byte aligned");
    launch_windows();
}
}
