// For any address and any shape, an element at a time. Where another template serves, this one loses: it has no knobs.

#include "slabs.cuh"

constexpr int priority = 0;
constexpr bool vectorised = false;
constexpr int width = 1, row_bytes = 128, threads = 512, batch = register_items(width), stash_kb = 192;

#include "in_rounds.cuh"
