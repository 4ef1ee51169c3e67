// conv2d_dgrad in the terms that the three passes share.

constexpr bool is_dgrad = true, is_wgrad = false, reflects = false;
constexpr Activation act = none;
#include "layer.cuh"

struct Extras {
    const Element<param_dtype> *bias;
    static constexpr const Element<out_dtype> *residual = nullptr;
    static constexpr Wide slope = 0, *partial = nullptr;
};
#include "product/destination.cuh"
