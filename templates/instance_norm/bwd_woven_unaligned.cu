#include "instance_norm_bwd.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_bwd::woven_unaligned {
#include "norm/backward.cuh"
#include "norm/woven_unaligned.cuh"
}
