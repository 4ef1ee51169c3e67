// gemm_fwd as a product: x is the left operand and the weight the right one.

constexpr bool left_is_deep = true, right_is_deep = weight_layout == nk;
#include "extent.cuh"
#include "product/terms.cuh"

constexpr Outline outline{m_extent, n_extent, k_extent, x_stride_extent, weight_stride_extent, y_stride_extent};
inline auto product() { return Product{m, n, k, x_stride(), weight_stride(), y_stride()}; }

#include "unsliced.cuh"

struct Extras : Unsliced {
    const Element<param_dtype> *bias;
    const Element<out_dtype> *residual;
    Wide slope;
};
