#include "batch_norm_bwd.h"
#include "norm/primitives.cuh"

namespace batch_norm_bwd::resident {
#include "norm/backward.cuh"
#include "norm/resident.cuh"
}
