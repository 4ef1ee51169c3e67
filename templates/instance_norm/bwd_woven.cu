#include "instance_norm_bwd.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_bwd::woven {
#include "norm/backward.cuh"
#include "norm/woven.cuh"
}
