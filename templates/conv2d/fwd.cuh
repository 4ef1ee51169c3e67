// conv2d_fwd in the terms that the three passes share.

constexpr bool is_dgrad = false, is_wgrad = false, reflects = pad_mode == reflect;
#include "layer.cuh"

struct Extras {
    const Element<param_dtype> *bias;
    const Element<out_dtype> *residual;
    Wide slope;
    static constexpr Wide *partial = nullptr;
};
#include "product/destination.cuh"
