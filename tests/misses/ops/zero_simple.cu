#include "count.h"

namespace zero::simple {

__global__ void clear(int64_t *y) { *y = 0; }

auto recipe() { launch(clear, 1, 1); }

}
