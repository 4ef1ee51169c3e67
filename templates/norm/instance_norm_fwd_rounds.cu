#include "instance_norm_fwd.h"
#include "primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_fwd::rounds {
#include "forward.cuh"
#include "rounds.cuh"
}
