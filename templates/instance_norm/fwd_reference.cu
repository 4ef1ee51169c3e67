#include "instance_norm_fwd.h"

namespace instance_norm_fwd::reference {
#include "norm/forward_reference.cuh"
}
