#include "batch_norm_bwd.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace batch_norm_bwd::unaligned {
#include "norm/backward.cuh"
#include "norm/unaligned.cuh"
}
