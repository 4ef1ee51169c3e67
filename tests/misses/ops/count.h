// y[i] = i * Step, with names that a careless log would lose.
#pragma once

#include <kiln/language.cuh>

namespace count {

enum Mode { plain, no, null, any, On, unserved };

constexpr Mode mode = one_of({plain, no, null, any, On, unserved}, plain);
Dim n, Step = 1;

Out y{i64, {n}};

inline auto rules() { require(Step >= 1, "Step={Step} must be positive"); }

}

namespace zero {
Out y{i64, {}};
}
