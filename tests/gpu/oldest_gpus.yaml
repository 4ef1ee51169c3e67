# Built for sm_75 as PTX: 64 KB of shared memory, and no instructions for bf16.
kernels:
  - {op: instance_norm_fwd, dtype: bf16, layout: [nchw, nhwc], spatial: [49, 3136]}
  - {op: instance_norm_bwd, dtype: bf16, layout: [nchw, nhwc], spatial: [49, 3136]}
  - {op: [batch_norm_train, batch_norm_infer, batch_norm_bwd], dtype: bf16, layout: [nchw, nhwc]}
  - {op: qgemv, type: [q4_k, q6_k], m: [1, 16], k: 4096, n: 4099}
