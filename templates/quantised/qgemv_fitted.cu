// For aligned tensors, with the work cut to fit the matrix where that is known.
#include "primitives.cuh"
#include "qgemv.h"

namespace qgemv::fitted {
#include "fit.cuh"

constexpr int priority = 1;
constexpr int crew = 1;

#include "fitted.cuh"
}
