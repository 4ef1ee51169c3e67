#include "blend.h"

namespace blend::reference {

__global__ void formula(float *y) { y[blockIdx.x] = 0; }

auto recipe() { launch(formula, n, 1); }

}
