#include "count.h"

namespace count::simple {

__global__ void fill(Size<Step> Step, int64_t *y) { y[blockIdx.x] = blockIdx.x * Step; }

auto recipe() {
    require(mode != unserved, "it has no such mode");
    if (n > 0)
        launch(fill, n, 1);
}

}
