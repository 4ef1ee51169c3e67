#include "medley.h"

namespace medley::plain {

__global__ void convert(const Element<f16> *x, float *y, float scale) { y[blockIdx.x] = scale * float(x[blockIdx.x]); }

auto recipe() { launch(convert, rows * columns, 1, dependent); }

}
