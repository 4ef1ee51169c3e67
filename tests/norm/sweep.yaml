# Built with --candidates, this has every template of both passes, and every value of every knob.
kernels:
  - {op: instance_norm_fwd, dtype: bf16, layout: nhwc}
  - {op: instance_norm_bwd, dtype: f16, layout: nchw}
