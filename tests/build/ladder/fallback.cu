#include "ladder.h"

namespace ladder::fallback {

constexpr int threads = knob({32, 64, 128}, 32);

__global__ void work(float *y) { *y = 0; }

auto recipe() {
    require(trial != unserved, "n={n} is not to its taste");
    launch(work, 1, threads);
}

}
