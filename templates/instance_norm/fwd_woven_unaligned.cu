#include "instance_norm_fwd.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_fwd::woven_unaligned {
#include "norm/forward.cuh"
#include "norm/woven_unaligned.cuh"
}
