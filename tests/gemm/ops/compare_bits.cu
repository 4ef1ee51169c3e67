#include "compare_bits.h"

namespace compare_bits::by_rows {

__global__ void compare(int64_t m, int64_t n, int64_t stride, int64_t period, int64_t first, const uint16_t *expected,
                        uint16_t *actual, uint64_t *tally) {
    unsigned long long rows = 0, wrong = 0, last = 0;
    for (int64_t row = blockIdx.x; row <= m; row += gridDim.x, rows++) {
        int64_t source = (first + row) % period * n;
        for (int64_t column = threadIdx.x; column < stride; column += blockDim.x) {
            int64_t at = row * stride + column;
            if (actual[at] != (row < m && column < n ? expected[source + column] : wiped))
                wrong++, last = at;
            actual[at] = wiped;
        }
    }
    auto *totals = reinterpret_cast<unsigned long long *>(tally);
    if (threadIdx.x == 0)
        atomicAdd(&totals[0], rows);
    if (wrong) {
        atomicAdd(&totals[1], wrong);
        atomicMax(&totals[2], last);
    }
}

auto recipe() { launch(compare, least(m + 1, 8 * device.multiprocessors), clamp(round_up(stride / 8, 32), 32, 256)); }

}
