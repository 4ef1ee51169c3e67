// For any key on any GPU.
#include "conv2d_fwd.h"
#include "product/primitives.cuh"

namespace conv2d_fwd::plain {
#include "fwd.cuh"

#include "plain.cuh"

auto recipe() { launch_pass(x, y, residual); }
}
