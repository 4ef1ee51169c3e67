#include "batch_norm_train.h"
#include "norm/primitives.cuh"
#include <kiln/grid.cuh>

namespace batch_norm_train::rounds {
#include "norm/forward.cuh"
#include "norm/rounds.cuh"
}
