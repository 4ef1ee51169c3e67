// For f16 and bf16 in nhwc on sm_90a: the copy engine unfolds the source, and warpgroups multiply.
#include "conv2d_fwd.h"
#include "product/primitives.cuh"

namespace conv2d_fwd::persistent {
#include "fwd.cuh"

#include "persistent.cuh"

auto recipe() { launch_pass(x, y, residual); }
}
