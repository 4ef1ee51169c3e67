// For slabs that are too large, or too few, for a cluster each.

constexpr bool woven = false;
#include "slabs.cuh"

constexpr int priority = 2;

constexpr int width = knob({natural_width(), other_width()}, is_fixed.channels ? roomy_width() : natural_width());
constexpr bool rows_straddle_lines = !planar && is_fixed.channels && usual.channels % (128 / element_bytes) != 0;
constexpr int row_bytes = knob({planar ? 128 : 64, 128, planar ? 128 : 256}, rows_straddle_lines ? 256 : 128);

// A small tensor gains more from few registers, which let the next launch start beside it, than from loads in flight.
constexpr int64_t load = load_per_multiprocessor(natural_width()) * inputs;
constexpr int64_t half_batch = greatest(register_items(width) / 2, 2);
constexpr int threads = knob({256, 512}, load <= (planar ? 4096 : 2048) ? 256 : 512);
constexpr int batch =
    knob({half_batch, register_items(width), 8}, !planar && load <= 8192 ? half_batch : register_items(width));

// Loads in flight need the rest of an sm_90's L1 cache.
constexpr int stash_kb = knob({96, 192}, 192);

// What L2 is told to drop first: the inputs, or the output too.
constexpr int streaming = knob({1, 2}, load <= 16384 ? 1 : 2);

constexpr int columns = columns_for(row_bytes, width), least_lanes = threads;
#include "crew.cuh"

#include "in_rounds.cuh"

auto recipe() {
    require_whole_vectors(view_of(n, c, spatial), width);
    launch_in_rounds(view_of(n, c, spatial));
}
