#include "wrong.h"
#include <kiln/block.cuh>
#include <stdio.h>

namespace wrong::addresses {

__device__ float table[15];

__global__ void stray(const float *x, const float *bias, float *y, float *first, float *second) {
    __shared__ float before[threads], tile[threads], after[threads];
    float *dynamic = dynamic_shared<float>(), *flat = tile, local[4]{};
    int one = gridDim.y, zero = blockIdx.y; // which the compiler cannot know
    before[threadIdx.x] = tile[threadIdx.x] = after[threadIdx.x] = dynamic[threadIdx.x] = 0;
    __syncthreads();
    if (!is_culprit())
        return;
    if (mistake == reads_past_end)
        y[0] = x[count]; // reads_past_end
    if (mistake == reads_before_checking) {
        float value = x[count * one]; // reads_before_checking
        if (count * one < count)
            y[0] = value;
    }
    if (mistake == writes_before_start)
        y[-1] = 0; // writes_before_start
    if (mistake == reads_far_away)
        y[0] = x[int64_t(one) << 50]; // reads_far_away
    if (mistake == reads_absent_tensor)
        y[0] = bias[3]; // reads_absent_tensor
    if (mistake == writes_input)
        const_cast<float *>(x)[5] = 1; // writes_input
    if (mistake == overruns_workspace)
        first[10] = second[0] = 1; // overruns_workspace
    if (mistake == overruns_shared)
        flat[threads * one] = 1; // overruns_shared
    if (mistake == underruns_shared)
        y[0] = flat[-one]; // underruns_shared
    if (mistake == overruns_dynamic_shared)
        dynamic[threads] = 1; // overruns_dynamic_shared
    if (mistake == overruns_local)
        y[0] = local[4 * one]; // overruns_local
    if (mistake == overruns_in_memcpy)
        memcpy(y + count - 2, local, 12 * one); // overruns_in_memcpy
    if (mistake == overruns_in_primitive)
        Vector<f32, 4>{}.store(first + 8); // overruns_in_primitive
    if (mistake == misaligns_vector) {
        float4 four = *reinterpret_cast<const float4 *>(x + 2); // misaligns_vector
        y[0] = four.x + four.w;
    }
    if (mistake == misaligns_shared)
        *reinterpret_cast<float2 *>(flat + one) = {1, 2}; // misaligns_shared
    if (mistake == misaligns_primitive)
        y[0] = Vector<f32, 4>::at(x + 1).widen()[0]; // misaligns_primitive
    if (mistake == overruns_variable)
        __stcs(table + 15 * one, 1); // overruns_variable
    if (mistake == smashes_stack) {
        volatile float *cursor = local + zero;
        for (int i = 0; i < 64 * one; i++)
            cursor[i] = 0;
    }
    if (mistake == prints_from_null)
        printf("%s\n", reinterpret_cast<const char *>(bias));
}

auto recipe() {
    require(mistake < divides_by_zero);
    Workspace first{f32, {10}}, second{f32, {10}};
    launch(stray, blocks, threads, shared(threads * 4));
}

}
