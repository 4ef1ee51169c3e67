// For narrow groups and stems in nhwc, of f16 or bf16, from sm_80.
#include "conv2d_wgrad.h"
#include "product/primitives.cuh"

namespace conv2d_wgrad::patches {
#include "wgrad.cuh"

#include "wgrad_patches.cuh"
}
