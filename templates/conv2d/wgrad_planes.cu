// For TF32 in nchw, from sm_80.
#include "conv2d_wgrad.h"
#include "product/primitives.cuh"

namespace conv2d_wgrad::planes {
#include "wgrad.cuh"

#include "wgrad_planes.cuh"
}
