#include "medley.h"

namespace medley::hopper {

constexpr int priority = 1;
constexpr bool architecture_specific = true;

struct Job {
    int16_t step;
    const float *bias;
    int8_t offset;
    double ratio;
    bool takes_vectors;
    float scale;
    float *staged, *y;
};

__global__ void gather(const __grid_constant__ TensorMap pixels, const __grid_constant__ TensorMap extras,
                       uint32_t *flags) {
    flags[0] = pixels.opaque[0] + extras.opaque[0];
}
__global__ void spread(const __grid_constant__ TensorMap tiles, Job job, Size<rows> rows) {
    job.y[rows] = job.staged[job.offset] + tiles.opaque[0];
}
__global__ void count(int32_t *counts, int16_t step) { counts[0] += step; }

auto recipe() {
    require(columns % 64 == 0 && aligned(x, 32), "x must be 32-byte aligned");
    auto offset = -(rows % 100);
    auto takes_vectors = aligned(y, 16);
    Workspace flags{u32, {100}}, staged{f32, {rows, columns}};
    TensorMap pixels{x,  {1, rows, 2, columns / 2},         {rows * columns, columns, columns / 2, 1}, {16, 32},
                     64, Raster{{-1, 0}, {rows, 1}, {2, 1}}};
    TensorMap extras{extra, {rows, columns}, {columns, 1}, {8, 32}, 32};
    TensorMap tiles{staged, {rows, columns}, {columns, 1}, {4, 32}, 128};
    launch(gather, {8, 4}, {32, 2, 2}, cluster({8, 2}), shared(60000));
    launch(spread, least(rows, device.multiprocessors), 128, cooperative, dependent);
    if (given(counts))
        launch(count, 1, 1);
}

}
