// For planes that no vector keeps apart: those of short runs, and of channels that do not fill whole vectors.

constexpr bool woven = true;
#include "slabs.cuh"

constexpr int priority = 3;
constexpr int width = full_width;
constexpr int threads = knob({256, 512}, load_per_multiprocessor(width) * inputs <= 4096 ? 256 : 512);
constexpr int batch = knob({register_items(width) / 2, register_items(width)}, register_items(width) / 2);
constexpr int stash_kb = 192;
#include "woven_crew.cuh"

#include "in_rounds.cuh"

auto recipe() {
    auto view = view_of(n, c, spatial);
    require_short_runs(view);
    require(largest.length > 1 || view.channels % width != 0, "the channels fill whole vectors");
    require(is_flat(view) ? view.runs * period_of(view) % width == 0 : period_of(view) % width == 0,
            "the rows are not whole numbers of 16-byte vectors");
    launch_in_rounds(view);
}
