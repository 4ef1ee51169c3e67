#include "instance_norm_fwd.h"
#include "primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_fwd::unaligned {
constexpr int priority = 0;
constexpr bool vectorised = false;
#include "forward.cuh"
#include "rounds.cuh"
}
