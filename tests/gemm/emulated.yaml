# For the emulator, which has time for few variants. Each pass has each type, math and layout, though not each
# combination. gpu.yaml has more.
templates: [ops]
kernels:
  - {op: compare_bits}

  # With the strides open too, an entry gives the general variants and no others.
  - {<<: &open {ld_x: any, ld_y: any}, op: gemm_fwd, dtype: bf16, weight_layout: [kn, nk]}
  - {<<: *open, op: gemm_fwd, dtype: f32, weight_layout: [kn, nk]}
  - {<<: *open, op: gemm_fwd, dtype: f16, out_dtype: f32, param_dtype: f16, act: leaky_relu}
  - {<<: *open, op: gemm_fwd, dtype: f64, weight_layout: nk, act: gelu}

  - {<<: *open, op: gemm_dx, dtype: f32, math: tensor, weight_layout: [kn, nk]}
  - {<<: *open, op: gemm_dx, dtype: f16}
  - {<<: *open, op: gemm_dx, dtype: bf16, math: strict, out_dtype: f32}
  - {<<: *open, op: gemm_dx, dtype: f64, weight_layout: nk}

  - {<<: *open, op: gemm_dw, dtype: bf16}
  - {<<: *open, op: gemm_dw, dtype: f16, math: strict, weight_layout: nk, out_dtype: f16, param_dtype: f16}
  - {<<: *open, op: gemm_dw, dtype: f32, math: tensor, weight_layout: nk}
  - {<<: *open, op: gemm_dw, dtype: f64}

  - {op: gemm_fwd, dtype: bf16, m: [7, 129], k: 136, n: 72}
  - {op: gemm_dw, dtype: bf16, m: 129, k: 8, n: 16}
