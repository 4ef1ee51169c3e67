// conv2d_wgrad in the terms that the three passes share.

constexpr bool is_dgrad = false, is_wgrad = true, reflects = false;
constexpr Activation act = none;
#include "layer.cuh"

struct Extras {
    Wide *partial;
    static constexpr const Element<param_dtype> *bias = nullptr;
    static constexpr const Element<out_dtype> *residual = nullptr;
    static constexpr Wide slope = 0;
};
#include "product/destination.cuh"
