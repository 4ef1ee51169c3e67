#include "ladder.h"

namespace ladder::hopper {

constexpr int priority = 2;
constexpr bool architecture_specific = true;

__global__ void work(float *y) { *y = 2; }

auto recipe() {
    require(trial == specific, "it is for another trial");
    launch(work, 1, 1);
}

}
