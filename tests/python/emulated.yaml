# For the emulator. One template that takes any shape is enough to test the binding.
templates: [ops]
kernels:
  - {<<: &any {template: unaligned, general: false}, op: [instance_norm_fwd, instance_norm_bwd]}
  - {<<: *any, op: instance_norm_fwd, dtype: bf16, layout: nhwc, param_dtype: bf16}
  - {<<: *any, op: [batch_norm_train, batch_norm_infer, batch_norm_bwd], mode: [spatial, per_activation]}
  - {<<: *any, op: batch_norm_train, layout: nhwc, mode: [spatial, per_activation]}
  - {op: [blocks, overrun, softmax, scale_each]}
  - {op: weigh, sharing: [by_column, by_element]}
  - {op: window, stride: any}
  - {op: add_rows}
  - {op: product, weight_layout: [kn, nk]}
