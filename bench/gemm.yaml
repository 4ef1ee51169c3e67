# The GEMM workload: every shape in bf16, and those of 512 rows or more in strict f32. Only the forward pass in bf16 has
# both weight layouts; the rest have PyTorch's.
kernels:
  - {op: gemm_fwd, dtype: bf16, weight_layout: [kn, nk], shapes: workloads/gemm.csv}
  - {op: gemm_dx, dtype: bf16, weight_layout: nk, shapes: workloads/gemm.csv}
  - {op: gemm_dw, dtype: bf16, weight_layout: nk, out_dtype: [f32, bf16], shapes: workloads/gemm.csv}

  - &strict {op: [gemm_fwd, gemm_dx, gemm_dw], dtype: f32, weight_layout: nk, m: 512, k: 256, n: 1024}
  - {<<: *strict, m: [1024, 4096], k: 4096, n: [4096, 6144, 28672]}
  - {<<: *strict, m: [1024, 4096], k: 14336, n: 4096}
  - {<<: *strict, m: 8192, k: 768, n: [768, 2304, 3072]}
  - {<<: *strict, m: 8192, k: 3072, n: 768}
