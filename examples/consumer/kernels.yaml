kernels:
  - {op: instance_norm_fwd, n: 1, c: 1, spatial: 4, general: false}
