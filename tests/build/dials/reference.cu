#include "dials.h"

namespace dials::reference {

__global__ void formula(float *y) { *y = 0; }

auto recipe() { launch(formula, 1, 1); }

}
