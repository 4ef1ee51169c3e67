#include "instance_norm_bwd.h"
#include "primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_bwd::rounds {
constexpr int priority = 1;
constexpr bool vectorised = true;
#include "backward.cuh"
#include "rounds.cuh"
}
