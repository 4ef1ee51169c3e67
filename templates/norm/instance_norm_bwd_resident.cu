#include "instance_norm_bwd.h"
#include "primitives.cuh"

namespace instance_norm_bwd::resident {
#include "backward.cuh"
#include "resident.cuh"
}
