// Kernels that a GPU might well run without complaint. The key picks one, and a comment marks the line to be blamed.
#pragma once

#include <kiln/language.cuh>

namespace wrong {

// In the order of addresses.cu, values.cu, order.cu, waits.cu and limits.cu.
#define MISTAKES                                                                                                       \
    reads_past_end, reads_before_checking, writes_before_start, reads_far_away, reads_absent_tensor, writes_input,     \
        overruns_workspace, overruns_shared, underruns_shared, overruns_dynamic_shared, overruns_local,                \
        overruns_in_memcpy, overruns_in_primitive, misaligns_vector, misaligns_shared, misaligns_primitive,            \
        overruns_variable, smashes_stack, prints_from_null, divides_by_zero, shifts_too_far, casts_too_much,           \
        returns_nothing, fails_assertion, reads_unwritten, reads_never_written, reads_unwritten_dynamic,               \
        reads_last_blocks_shared, reads_unwritten_half, reads_too_soon, overwrites_too_soon, writes_twice,             \
        trusts_lockstep, syncs_half_a_warp, races_in_global, races_between_blocks, trusts_fence, races_in_variable,    \
        returns_before_barrier, splits_barrier, skips_shuffle, shuffles_from_ended, leaves_itself_out,                 \
        skips_grid_barrier, waits_for_other_block, loops_for_ever, breaks_launch_bounds, overfills_static_shared,      \
        overfills_all_shared, overfills_gpu, syncs_plain_grid, overfills_stack

enum Mistake { MISTAKES };
constexpr Mistake mistake = one_of({MISTAKES});

constexpr int blocks = 4, threads = 64, count = blocks * threads;

In x{f32, {count}}, bias{f32, {count}, optional};
Out y{f32, {count}};

// Most mistakes are made by this thread alone, which the report must name.
__device__ inline bool is_culprit() { return blockIdx.x == 2 && threadIdx.x == 37; }

}
