#include "instance_norm_bwd.h"
#include "primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_bwd::rounds {
#include "backward.cuh"
#include "rounds.cuh"
}
