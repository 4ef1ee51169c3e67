# One large product in each pass. packs.py builds it for sm_80, with PTX for later GPUs.
kernels:
  - {op: gemm_fwd, dtype: bf16, weight_layout: [kn, nk], shapes: workloads/gemm_extra_sm80.csv}
  - {op: [gemm_dx, gemm_dw], dtype: bf16, weight_layout: nk, shapes: workloads/gemm_extra_sm80.csv}
