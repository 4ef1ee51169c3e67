#include "primitives.cuh"
#include "qgemv.h"

namespace qgemv::unaligned {
constexpr int most_strands = 8;
#include "strands.cuh"

constexpr bool takes_vectors = false;
constexpr int batch = 4, members = 1, seats = 1, together = 1, items_per_round = 1;
constexpr int stages = 1, lead = 2, rolling = 1, handover = 2, resident = 2, most_held = 4, inbox_is_apart = 0;

#include "stream.cuh"

auto recipe() { launch_stream(); }

}
