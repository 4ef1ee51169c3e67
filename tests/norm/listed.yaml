# Fixed dimensions fold checks away, so listed shapes have other code than general variants.
kernels:
  - op: &both [instance_norm_fwd, instance_norm_bwd]
    layout: &layouts [nchw, nhwc]
    spatial: [49, 784]
    template: resident
    general: false
  - {op: *both, dtype: bf16, layout: *layouts, n: 3, c: 6, spatial: [1001, 20011], general: false}
