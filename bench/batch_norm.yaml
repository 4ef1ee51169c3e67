# Every layer of the batch norm workload, in each type and layout that docs/performance.md reports.
kernels:
  - {op: &ops [batch_norm_train, batch_norm_infer, batch_norm_bwd], dtype: f32, shapes: workloads/batch_norm.csv}
  - {op: *ops, dtype: [f16, bf16], layout: nhwc, shapes: workloads/batch_norm.csv}
