// How a block of the main loop for sm_90a is laid out: warpgroups that multiply 64 columns of a tile each, and a warp
// that loads. A cluster's blocks take neighbouring tiles and share the operands that they have in common.
//
// A stage holds some sheets, each 64 deep, with the right operand and then the left one. An operand is one strip of
// rows of 128 bytes if it is deep, and else a strip for each 64 lines.

#include "staging.cuh"

constexpr int sheet_depth = 64, most_sheets = 2, crew_columns = 64, crew_threads = 4 * warp_size, row_bytes = 128;

struct Crews {
    int64_t count, rows, blocks_down, blocks_across, sheets, stages;
    int64_t held_registers; // for results that wait to be stored while the next tile is multiplied
    int64_t ahead;          // sheets that are brought into L2 while the kernel before still runs
};

constexpr int64_t columns_of(Crews crews) { return crews.count * crew_columns; }
constexpr int64_t blocks_of(Crews crews) { return crews.blocks_down * crews.blocks_across; }
constexpr int64_t sheet_bytes_of(Crews crews) { return (crews.rows + columns_of(crews)) * row_bytes; }

// The rows that one store by the copy engine takes: they divide the tile's, and fill at most 8 KB.
constexpr int64_t box_rows_of(Crews crews) {
    return out_dtype != f32 && crews.rows % 64 == 0   ? 64
           : out_dtype != f32 && crews.rows % 48 == 0 ? 48
           : crews.rows % 32 == 0                     ? 32
                                                      : 16;
}
constexpr int64_t piece_rows_of(Crews crews) { return crews.rows % 32 == 0 ? 32 : 16; }

// Of each crew.
constexpr int64_t staging_bytes_of(Crews crews) {
    return greatest(2 * box_rows_of(crews) * crew_columns * size_of(out_dtype),
                    4 * staging_bytes(piece_rows_of(crews), 16));
}

// With room to align the stages, and for the barriers.
constexpr int64_t shared_bytes_of(Crews crews) {
    return crews.stages * (crews.sheets * sheet_bytes_of(crews) + 16) + crews.count * (staging_bytes_of(crews) + 16) +
           1024;
}

// A multiprocessor has 512 registers for each thread of a warpgroup. Where an even split leaves the crews too few, the
// loading warp comes with three idle ones, and they hand theirs over.
constexpr int64_t most_registers_for(int64_t count) { return count == 3 ? 160 : 240; }
constexpr int64_t registers_of(Crews crews) { return crews.rows / 2 + crews.held_registers + 32; }
constexpr bool moves_registers(Crews crews) { return registers_of(crews) + 16 > 512 / (crews.count + 1); }
constexpr int64_t threads_of(Crews crews) {
    return crews.count * crew_threads + (moves_registers(crews) ? crew_threads : warp_size);
}

constexpr bool is_possible(Crews crews) {
    return crews.count >= 1 && crews.count <= 3 && is_power_of_two(crews.sheets, 1, most_sheets) &&
           is_power_of_two(crews.blocks_down, 1, 8) && is_power_of_two(crews.blocks_across, 1, 8) &&
           blocks_of(crews) <= 8 && crews.rows % (left_is_deep ? greatest(16, 8 * crews.blocks_across) : 64) == 0 &&
           crews.rows >= 16 && crews.rows <= (crews.count == 3 ? 192 : 256) && crews.stages >= 2 &&
           crews.held_registers >= 0 && registers_of(crews) <= most_registers_for(crews.count);
}
