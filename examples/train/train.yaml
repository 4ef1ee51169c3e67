# What train.c looks up. With FLAGS=--with-reference, `kiln verify dist/train.kiln` checks each of these.
templates: [ops]
general: false
kernels:
  - {op: gemm_fwd, dtype: bf16, m: 128, k: 16, n: 64, act: relu}
  - {op: gemm_fwd, dtype: bf16, m: 128, k: 64, n: 8, out_dtype: f32}
  - {op: gemm_dx, dtype: bf16, m: 128, k: 64, n: 8}
  - {op: gemm_dw, dtype: bf16, m: 128, k: 64, n: 8}
  - {op: gemm_dw, dtype: bf16, m: 128, k: 16, n: 64}
  - {op: [cross_entropy, relu_bwd, descend]}
