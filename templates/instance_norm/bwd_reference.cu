#include "instance_norm_bwd.h"

namespace instance_norm_bwd::reference {
#include "norm/backward_reference.cuh"
}
