# Every matrix of the quantised GEMV workload, with f32 activations.
kernels:
  - {op: qgemv, dtype: f32, shapes: workloads/qgemv.csv}
