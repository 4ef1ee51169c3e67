// gemm_dx as a product: dy is the left operand and the weight the right one.

constexpr bool left_is_deep = true, right_is_deep = weight_layout == kn;
#include "extent.cuh"
#include "product/terms.cuh"

constexpr Outline outline{m_extent, k_extent, n_extent, y_stride_extent, weight_stride_extent, x_stride_extent};
inline auto product() { return Product{m, k, n, y_stride(), weight_stride(), x_stride()}; }

#include "unsliced.cuh"

constexpr Activation act = none;

struct Extras : Unsliced {
    static constexpr const Element<param_dtype> *bias = nullptr;
    static constexpr const Element<out_dtype> *residual = nullptr;
    static constexpr Wide slope = 0;
};
