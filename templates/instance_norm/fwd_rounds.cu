#include "instance_norm_fwd.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_fwd::rounds {
#include "norm/forward.cuh"
#include "norm/rounds.cuh"
}
