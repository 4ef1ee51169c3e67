#include "wrong.h"
#include <assert.h>

namespace wrong::values {

__device__ int positive_part(int value) { // returns_nothing
    if (value > 0)
        return value;
}

__global__ void compute(float *y) {
    int one = gridDim.y, zero = blockIdx.y; // which the compiler cannot know
    if (!is_culprit())
        return;
    if (mistake == divides_by_zero)
        y[0] = one / zero; // divides_by_zero
    if (mistake == shifts_too_far)
        y[0] = 1u << 32 * one; // shifts_too_far
    if (mistake == casts_too_much)
        y[0] = int(1e20f * one); // casts_too_much
    if (mistake == returns_nothing)
        y[0] = positive_part(zero);
    if (mistake == fails_assertion)
        assert(one == zero); // fails_assertion
}

auto recipe() {
    require(mistake >= divides_by_zero && mistake < reads_unwritten);
    launch(compute, blocks, threads);
}

}
