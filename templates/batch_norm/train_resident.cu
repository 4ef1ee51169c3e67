#include "batch_norm_train.h"
#include "norm/primitives.cuh"

namespace batch_norm_train::resident {
#include "norm/forward.cuh"
#include "norm/resident.cuh"
}
