# The variants that test_agreement.py runs, on a GPU and on the emulator.
kernels:
  - {op: [instance_norm_fwd, instance_norm_bwd], dtype: [f16, bf16, f32, f64], layout: [nchw, nhwc]}
