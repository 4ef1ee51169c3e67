#include "primitives.cuh"
#include "qgemv.h"

namespace qgemv::fitted {
constexpr int priority = 2;
constexpr int most_strands = knob({8}, 8);
#include "strands.cuh"

constexpr bool takes_vectors = true;
constexpr int batch = knob({4, 8, 16}, clamp(m.max, 1, k.fixed &&n.fixed ? 16 : 4));
constexpr int members = knob({1}, 1);
constexpr int seats = knob({1}, 1);
constexpr int together = knob({1}, 1);
constexpr int items_per_round = knob({1}, 1);
constexpr int stages = knob({2}, 2);
constexpr int lead = knob({2}, 2);
constexpr int rolling = knob({1}, 1);
constexpr int handover = knob({2}, 2);
constexpr int resident = knob({2}, 2);
constexpr int most_held = knob({4}, 4);
constexpr int inbox_is_apart = knob({0}, 0);

#include "stream.cuh"

auto recipe() {
    require(aligned(weight, 16) && aligned(x, 4 * size_of(dtype)),
            "weight must be aligned to 16 bytes, and x to 4 elements");
    launch_stream();
}

}
