# For a GPU. test_gemm_values.py takes each entry that has general variants, and gemm_bits the shapes of gpu.keys.
templates: [ops]
kernels:
  - {op: compare_bits}

  # With the strides open too, an entry gives the general variants and no others.
  - {<<: &open {ld_x: any, ld_y: any}, op: [gemm_fwd, gemm_dx], dtype: [bf16, f16], weight_layout: [kn, nk]}
  - {<<: *open, op: [gemm_fwd, gemm_dx], dtype: f32, math: [strict, tensor], weight_layout: [kn, nk]}
  - {<<: *open, op: gemm_dw, dtype: bf16, weight_layout: [kn, nk]}
  - {<<: *open, op: gemm_dw, dtype: f32, weight_layout: nk}
  - {<<: *open, op: gemm_dw, dtype: f32, math: tensor}

  # The other types and activations, once each.
  - {<<: *open, op: gemm_fwd, dtype: bf16, param_dtype: bf16, act: gelu}
  - {<<: *open, op: gemm_fwd, dtype: f16, weight_layout: nk, out_dtype: f32, param_dtype: f16, act: leaky_relu}
  - {<<: *open, op: gemm_fwd, dtype: f16, math: strict, act: silu}
  - {<<: *open, op: gemm_fwd, dtype: f64, math: tensor, act: relu6}
  - {<<: *open, op: gemm_dx, dtype: bf16, math: strict, out_dtype: f32}
  - {<<: *open, op: gemm_dx, dtype: f64, weight_layout: nk}
  - {<<: *open, op: gemm_dw, dtype: f16, weight_layout: nk, out_dtype: f16, param_dtype: f16}
  - {<<: *open, op: gemm_dw, dtype: f64}

  # Specialised variants, whose picks follow m.
  - {<<: &layer {k: 1032, n: 1288}, op: gemm_fwd, dtype: bf16, m: [1, 64, 512]}
  - {<<: *layer, op: gemm_fwd, dtype: bf16, weight_layout: nk, m: [16, 65, 4096]}
  - {<<: *layer, op: gemm_fwd, dtype: f16, m: [7, 4096]}
  - {<<: *layer, op: gemm_fwd, dtype: f32, math: [strict, tensor], m: 512}
  - {<<: *layer, op: gemm_dx, dtype: bf16, m: [2, 63, 4096]}
  - {<<: *layer, op: gemm_dx, dtype: f32, math: [strict, tensor], weight_layout: nk, m: 16}
  - {<<: *layer, op: gemm_dw, dtype: bf16, m: [512, 4096]}
  - {op: gemm_fwd, dtype: bf16, weight_layout: nk, m: [1, 4096], k: 136, n: 50257}
