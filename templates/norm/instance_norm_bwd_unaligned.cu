#include "instance_norm_bwd.h"
#include "primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_bwd::unaligned {
constexpr int priority = 0;
constexpr bool vectorised = false;
#include "backward.cuh"
#include "rounds.cuh"
}
