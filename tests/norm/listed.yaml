# Fixed dimensions fold checks away, so listed shapes have other code than general variants.
general: false
kernels:
  - {op: &instance [instance_norm_fwd, instance_norm_bwd], layout: &layouts [nchw, nhwc], spatial: [49, 784], template: resident}
  - {op: *instance, dtype: bf16, layout: *layouts, n: 2, c: 6, spatial: [333, 5003]}

  - {op: &batch [batch_norm_train, batch_norm_infer, batch_norm_bwd], shapes: batches.csv}
  - {op: *batch, mode: per_activation, n: 5, c: 6, spatial: 7}
