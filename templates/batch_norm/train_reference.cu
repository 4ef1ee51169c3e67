#include "batch_norm_train.h"

namespace batch_norm_train::reference {
#include "norm/forward_reference.cuh"
}
