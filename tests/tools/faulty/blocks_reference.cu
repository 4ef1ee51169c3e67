#include "blocks.h"

namespace blocks::reference {

__global__ void formula(Size<spare> spare, const uint8_t *data, Exact *y) {
    const uint8_t *block = data + blockIdx.x * (7 + spare);
    float scale = __uint_as_float(block[1] | block[2] << 8 | block[3] << 16 | uint32_t(block[4]) << 24);
    y[blockIdx.x] = {double(scale) * int16_t(block[5] | block[6] << 8), 0};
}

auto recipe() { launch(formula, n, 1); }

}
