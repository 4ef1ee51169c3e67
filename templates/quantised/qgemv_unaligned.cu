// The same bits for any alignment and on any GPU, slowly: it loads two bytes at a time, and nothing ahead.
#include "primitives.cuh"
#include "qgemv.h"

namespace qgemv::unaligned {
#include "cut.cuh"

constexpr bool takes_vectors = false, is_alone = false;
constexpr Cut cut = plain_cut(common_shared);
constexpr int batch = cut.batch, members = cut.members, seats = cut.seats, warp_tiles = cut.warp_tiles;
constexpr int stages = 1, lead = 0, most_held = 2, kept_groups = 0;

#include "stream.cuh"

auto recipe() { launch_stream(); }

}
