# Every layer of the instance norm workload, in each type and layout that docs/performance.md reports.
kernels:
  - {op: instance_norm_fwd, dtype: [f32, bf16], layout: [nchw, nhwc], shapes: workloads/instance_norm.csv}
  - {op: instance_norm_bwd, dtype: [f32, bf16], layout: [nchw, nhwc], shapes: workloads/instance_norm.csv}
