# Built with --candidates: every template and knob value, for both passes and layouts, with open and with fixed planes.
kernels:
  - {op: &both [instance_norm_fwd, instance_norm_bwd], dtype: bf16, layout: &layouts [nchw, nhwc]}
  - {op: *both, dtype: f32, layout: *layouts, spatial: 12544, general: false}
