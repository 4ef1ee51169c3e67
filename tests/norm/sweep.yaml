# Built with --candidates, this has every value of every knob. The norms share their templates' code.
kernels:
  - {op: instance_norm_fwd, dtype: bf16, layout: nhwc}
  - {op: batch_norm_bwd, dtype: f16, layout: nchw}
  - {op: batch_norm_infer, dtype: bf16, layout: nchw}
