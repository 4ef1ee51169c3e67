#include "instance_norm_fwd.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace instance_norm_fwd::unaligned {
#include "norm/forward.cuh"
#include "norm/unaligned.cuh"
}
