#include "instance_norm_bwd.h"
#include "norm/primitives.cuh"

namespace instance_norm_bwd::resident {
#include "norm/backward.cuh"
#include "norm/resident.cuh"
}
