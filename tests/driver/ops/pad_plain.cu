// For the GPUs that have no tensor maps.
#include "ops.h"

namespace pad::plain {

__global__ void copy(Size<rows> rows, Size<columns> columns, const int32_t *x, int32_t *y) {
    int row = blockIdx.y * tile_rows + threadIdx.y, column = blockIdx.x * tile_columns + threadIdx.x;
    y[row * gridDim.x * tile_columns + column] = row < rows && column < columns ? x[row * columns + column] : 0;
}

auto recipe() { launch(copy, {ceil_div(columns, tile_columns), ceil_div(rows, tile_rows)}, {tile_columns, tile_rows}); }

}
