#include "batch_norm_train.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace batch_norm_train::woven {
#include "norm/forward.cuh"
#include "norm/woven.cuh"
}
