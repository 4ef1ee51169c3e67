#include "instance_norm_fwd.h"
#include "primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_fwd::rounds {
constexpr int priority = 1;
constexpr bool vectorised = true;
#include "forward.cuh"
#include "rounds.cuh"
}
