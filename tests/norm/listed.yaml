# Fixed dimensions fold checks away, so listed shapes have other code than general variants.
kernels:
  - op: &both [instance_norm_fwd, instance_norm_bwd]
    layout: &layouts [nchw, nhwc]
    spatial: [49, 784]
    template: resident
    general: false
  - {op: *both, dtype: bf16, layout: *layouts, n: 2, c: 6, spatial: [333, 5003], general: false}
