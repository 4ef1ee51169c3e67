#include "batch_norm_bwd.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace batch_norm_bwd::woven_unaligned {
#include "norm/backward.cuh"
#include "norm/woven_unaligned.cuh"
}
