# Built with candidates, for a GPU. Each m is a range, so that gemm_bits takes a candidate through many batches.
# gpu.keys must have each of these.
general: false
kernels:
  - {<<: &layer {k: 1032, n: 1288}, op: gemm_fwd, dtype: bf16, weight_layout: nk, template: persistent}
  - {<<: *layer, op: gemm_dx, dtype: f16, weight_layout: nk, m: {max: 16}, template: persistent}
  - {<<: *layer, op: gemm_fwd, dtype: f32, math: tensor}
  - {<<: *layer, op: gemm_dx, dtype: f32, m: {max: 65}}
  - {<<: *layer, op: gemm_dw, dtype: bf16}
