// Ops for the tests of candidates.
#pragma once

#include <kiln/language.cuh>

// `trial` says which combinations the template `first` refuses.
namespace dials {
enum Trial { plain, refusing, paired, picky };
constexpr Trial trial = one_of({plain, refusing, paired, picky}, plain);
Dim n;
Out y{f32, {n}};
}

namespace linked {
Dim n;
Out y{f32, {n}};
}

namespace vast {
Dim n;
Out y{f32, {n}};
}
