// Each element of y is the sum of its row of x. The key picks one of many sound ways to get it, none of which the
// emulator may take for a fault.
#pragma once

#include <kiln/language.cuh>

namespace right {

#define WAYS                                                                                                           \
    by_atomics, by_swaps, by_library, by_warp_barriers, by_relay, by_half_warps, by_bytes, by_structs, by_one_flag,    \
        by_three_axes, by_last_block, by_grid_barrier, by_polling

enum Way { WAYS };
constexpr Way way = one_of({WAYS});

constexpr int rows = 6, threads = 64;

In x{i32, {rows, threads}};
Out y{i32, {rows, threads}};

}
