#include "strips.h"

namespace strips::wide {

constexpr int priority = 1;
constexpr int width = knob({1, 2, 4}, 2);
constexpr int bytes = knob({4, 8, 16}, 8);
constexpr int stash_kb = knob({0, 120}, 0);
constexpr int rows = knob({0, 1}, 0);
constexpr int spread = knob({1, 2}, 3);
constexpr int share = 6 / spread;

__global__ void work(float *y) { *y = share; }

auto recipe() {
    require(n % width == 0, "n={n} is not a whole number of strips");
    require(aligned(y, bytes));
    launch(work, {1, rows ? int64_t(n) : 1}, 1, shared(stash_kb << 10));
}

}
