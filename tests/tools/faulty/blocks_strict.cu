// It faults on a block that the op's rules do not describe, so that bench's data are checked too.
#include "blocks.h"

namespace blocks::strict {

__global__ void multiply(Size<spare> spare, const uint8_t *data, float *y) {
    const uint8_t *block = data + blockIdx.x * (7 + spare);
    float scale = __uint_as_float(block[1] | block[2] << 8 | block[3] << 16 | uint32_t(block[4]) << 24);
    int count = int16_t(block[5] | block[6] << 8);
    if (!(scale >= 2 && scale <= 3 && count >= -300 && count <= -200))
        __trap();
    y[blockIdx.x] = scale * count + (slip == assumes_4_bytes && reinterpret_cast<uintptr_t>(data) % 4 == 2);
}

auto recipe() { launch(multiply, n, 1); }

}
