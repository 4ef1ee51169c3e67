// A tensor in another type, another layout or both. Each element is rounded once, to nearest.
#pragma once

#include <kiln/language.cuh>
#include <kiln/options.cuh>

namespace convert {

constexpr Type dtype = one_of({f16, bf16, f32, f64}, f32);
constexpr Layout layout = one_of({nchw, nhwc}, nchw);
constexpr Type out_dtype = one_of({f16, bf16, f32, f64}, dtype);
constexpr Layout out_layout = one_of({nchw, nhwc}, layout);
Dim n, c, spatial;

inline auto extents_in(Layout order) { return order == nchw ? Extents{n, c, spatial} : Extents{n, spatial, c}; }

In x{dtype, extents_in(layout)};
Out y{out_dtype, extents_in(out_layout)};

inline auto rules() {
    require(c >= 1, "c={c} must be at least 1");
    require(spatial >= 1, "spatial={spatial} must be at least 1");
    sample(n, 2);
}

}
