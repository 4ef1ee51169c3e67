// For many samples on sm_90: four warps multiply together, and the tensor cores fetch the columns by themselves.
#include "primitives.cuh"
#include "qgemv.h"

namespace qgemv::crewed {
#include "fit.cuh"

constexpr int priority = 2;
constexpr bool architecture_specific = true;
constexpr int crew = 4;

static_assert(target.sm == 90, "it needs sm_90");
static_assert(has_minimums, "a crew cannot stop for scales between steps");
static_assert(is_known, "k and n must be fixed");
static_assert(planned_samples > 2 * group_samples && faster_of(search({1}), search({crew})).crew == crew,
              "warps that multiply alone are faster here");

#include "fitted.cuh"
}
