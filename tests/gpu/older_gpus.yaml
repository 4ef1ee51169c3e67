# Built for sm_80 as PTX, which any later GPU runs: the workload, and small planes.
include: [../../bench/instance_norm.yaml]
kernels:
  - {op: instance_norm_fwd, dtype: [f32, bf16], layout: [nchw, nhwc], spatial: &planes [1, 7, 49, 196, 784, 3136]}
  - {op: instance_norm_bwd, dtype: [f32, bf16], layout: [nchw, nhwc], spatial: *planes}
  - {op: [batch_norm_train, batch_norm_infer, batch_norm_bwd], dtype: [f32, bf16], layout: [nchw, nhwc], n: 32, c: 256, spatial: 196}
  - {op: qgemv, type: [q4_k, q6_k], m: [1, 16], k: 4096, n: 4099}
