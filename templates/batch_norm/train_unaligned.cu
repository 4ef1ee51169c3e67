#include "batch_norm_train.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace batch_norm_train::unaligned {
#include "norm/forward.cuh"
#include "norm/unaligned.cuh"
}
