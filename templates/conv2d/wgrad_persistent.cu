// For f16 and bf16 in nhwc on sm_90a: the copy engine unfolds the source, and warpgroups multiply.
#include "conv2d_wgrad.h"
#include "product/primitives.cuh"

namespace conv2d_wgrad::persistent {
#include "wgrad.cuh"

#include "wgrad_persistent.cuh"
}
