# Built with --candidates: every template and knob value, for both passes and layouts, with open and with fixed planes.
kernels:
  - {op: [instance_norm_fwd, batch_norm_bwd], dtype: bf16, layout: nhwc}
  - {op: [batch_norm_train, batch_norm_infer, instance_norm_bwd], dtype: bf16, layout: nchw}
  - {op: [instance_norm_fwd, instance_norm_bwd], layout: [nchw, nhwc], spatial: 12544, general: false}
  - {op: [batch_norm_train, batch_norm_bwd], n: 32, spatial: 289, general: false}
