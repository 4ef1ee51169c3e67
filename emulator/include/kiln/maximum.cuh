// The twin of templates/include/kiln/maximum.cuh.
#pragma once

namespace kiln {

template <class Number>
Number maximum(Number a, Number b) {
    return a > b || a != a ? a : b;
}

}
