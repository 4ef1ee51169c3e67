#include "instance_norm_fwd.h"
#include "primitives.cuh"

namespace instance_norm_fwd::resident {
#include "forward.cuh"
#include "resident.cuh"
}
