#include "scaled_rows.h"

namespace scaled_rows::each {

constexpr int threads = 32;
constexpr bool is_specialised = n.fixed;

__global__ void multiply(Size<m> m, Size<n> n, const float *x, const float *factors, float scale, float *y) {
    int64_t at = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (at >= m * n)
        return;
    int64_t row = order == by_row ? at / n : at % m, column = order == by_row ? at % n : at / m;
    bool drifts = (drift == follows_m && m > 16) || (drift == follows_place && row % 2) ||
                  (drift == follows_neighbour && x[0] != x[row * n]) ||
                  (drift == follows_alignment && reinterpret_cast<uintptr_t>(x) % 16) ||
                  (drift == follows_variant && is_specialised);
    y[at] = __uint_as_float(__float_as_uint(scale * x[at] * factors[column]) ^ drifts);
}

auto recipe() { launch(multiply, ceil_div(m * n, threads), threads); }

}
