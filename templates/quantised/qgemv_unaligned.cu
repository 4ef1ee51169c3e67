// The same bits for any alignment, slowly: it loads two bytes at a time, and nothing ahead.
#include "primitives.cuh"
#include "qgemv.h"

namespace qgemv::unaligned {
#include "cut.cuh"

constexpr bool takes_vectors = false, is_alone = false, through_l1 = false;
constexpr Cut plain = plain_cut(common_shared);
constexpr int crew = 1, batch = plain.batch, members = plain.members, seats = plain.seats,
              warp_tiles = plain.warp_tiles;
constexpr Cut cut{crew, batch, members, seats, warp_tiles};
static_assert(shared_bytes(cut, 1, planned_strands) <= common_shared);
constexpr int stages = 1, lead = 0, most_held = 2, kept_groups = 0;

#include "stream.cuh"

auto recipe() { launch_stream(); }

}
