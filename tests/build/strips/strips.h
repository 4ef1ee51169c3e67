// An op for the tests of tuning: the knobs of `wide` change which keys, calls and devices it serves.
#pragma once

#include <kiln/language.cuh>

namespace strips {
Dim n;
Out y{f32, {n}};
}
