#include "instance_norm_bwd.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_bwd::unaligned {
#include "norm/backward.cuh"
#include "norm/unaligned.cuh"
}
