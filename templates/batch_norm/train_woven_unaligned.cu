#include "batch_norm_train.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace batch_norm_train::woven_unaligned {
#include "norm/forward.cuh"
#include "norm/woven_unaligned.cuh"
}
