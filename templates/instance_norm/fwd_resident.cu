#include "instance_norm_fwd.h"
#include "norm/primitives.cuh"

namespace instance_norm_fwd::resident {
#include "norm/forward.cuh"
#include "norm/resident.cuh"
}
