kernels:
  - {op: gemm_fwd, dtype: bf16, k: 136, n: 72, template: tiled, general: false}
