# Forward products that the GEMM workload lacks: an odd n, TF32 and f16.
kernels:
  - {op: gemm_fwd, shapes: workloads/gemm_extra.csv}
