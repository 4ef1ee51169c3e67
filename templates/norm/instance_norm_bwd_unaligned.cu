#include "instance_norm_bwd.h"
#include "primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_bwd::unaligned {
#include "backward.cuh"
#include "unaligned.cuh"
}
