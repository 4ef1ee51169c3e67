templates: [.]
kernels:
  - {op: gemm_fwd, dtype: bf16, m: 7, k: 136, n: 72, template: backwards, general: false}
