# Built as PTX for sm_80 and for sm_75: a narrow and a large tile, with aligned rows and odd ones.
general: false
kernels:
  - {op: gemm_fwd, dtype: [bf16, f32], weight_layout: nk, m: [7, 1500], k: 136, n: 1288}
  - {op: gemm_dx, dtype: f16, weight_layout: nk, m: 1500, k: 1287, n: 67}
  - {op: gemm_dw, dtype: f32, math: tensor, m: 2500, k: 136, n: [263, 264]}
