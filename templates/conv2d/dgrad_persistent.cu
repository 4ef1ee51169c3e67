// For f16 and bf16 in nhwc on sm_90a: the copy engine unfolds the source, and warpgroups multiply.
#include "conv2d_dgrad.h"
#include "product/primitives.cuh"

namespace conv2d_dgrad::persistent {
#include "dgrad.cuh"

#include "persistent.cuh"

auto recipe() { launch_pass(dy, dx, dx); }
}
