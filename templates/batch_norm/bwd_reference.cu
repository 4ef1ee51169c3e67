#include "batch_norm_bwd.h"

namespace batch_norm_bwd::reference {
#include "norm/backward_reference.cuh"
}
