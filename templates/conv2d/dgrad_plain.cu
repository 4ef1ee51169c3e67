// For any key on any GPU.
#include "conv2d_dgrad.h"
#include "product/primitives.cuh"

namespace conv2d_dgrad::plain {
#include "dgrad.cuh"

#include "plain.cuh"

auto recipe() { launch_pass(dy, dx, dx); }
}
