#include "ladder.h"

namespace ladder::second {

constexpr int priority = 1;

__global__ void work(float *y) { *y = 3; }

auto recipe() {
    require(trial == shadowed, "it is for another trial");
    require(n % 4 == 0);
    launch(work, 1, 1);
}

}
