#include <tiles_library.h>

namespace Tiles::hopper {

using library::twice;

constexpr bool architecture_specific = true;

// The stand-in driver records the same two parameters of each kernel.
#define RECORDED const __grid_constant__ TensorMap view, int32_t shift

__global__ void gather(RECORDED, float *y) { y[blockIdx.x] = view.opaque[0] + shift; }
__global__ void apply_mask(RECORDED, const uint8_t *mask, float *y) { y[blockIdx.x] *= mask[blockIdx.x]; }
__global__ void wrap_around(RECORDED, float *y) { y[0] = twice(y[1]); }

auto recipe() {
    require(pitch % 8 == 0 && aligned(x, 16));
    auto blocks = round_up(ceil_div(rows, 16), 2);
    TensorMap view{x, {rows, columns}, {pitch, 1}, {16, 64}, 128};
    launch(gather, blocks, 128, cluster(2), shared(60000));
    if (given(mask))
        launch(apply_mask, rows, 1, dependent);
    if (edge == wrap)
        launch(wrap_around, 1, 1);
}

}
