// The threads, in the order in which they ran, each plus the macro FIRST.
#pragma once

#include <kiln/language.cuh>

namespace ticket {
Out order{u32, {12}};
}
