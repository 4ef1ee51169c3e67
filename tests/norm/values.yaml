# The variants that test_norm_values.py runs. Build it --with-reference.
templates: [../../examples/column_sum]
kernels:
  # The general variants, so that each shape takes the path that it would for a user.
  - {op: &instance [instance_norm_fwd, instance_norm_bwd], layout: &layouts [nchw, nhwc]}
  - {op: &batch [batch_norm_train, batch_norm_infer, batch_norm_bwd], layout: *layouts}

  # For the other types and options, one template that takes any shape.
  - {<<: &any {template: unaligned, general: false}, op: *instance, dtype: [f16, f64], layout: *layouts}
  - {<<: *any, op: *instance, dtype: bf16}
  - {<<: *any, op: instance_norm_fwd, dtype: bf16, layout: nhwc, param_dtype: bf16, stat_dtype: bf16}
  - {<<: *any, op: instance_norm_bwd, dtype: bf16, layout: nhwc, param_dtype: bf16}
  - {op: instance_norm_fwd, act: &acts [relu, relu6, leaky_relu, silu, gelu], template: resident, general: false}

  - {<<: *any, op: *batch, dtype: f16}
  - {<<: *any, op: batch_norm_train, dtype: f16, layout: nhwc}
  - {<<: *any, op: *batch, dtype: bf16, layout: nhwc, param_dtype: bf16}
  - {<<: *any, op: *batch, dtype: f64, layout: nhwc}
  - {<<: *any, op: &forward [batch_norm_train, batch_norm_infer], act: *acts}
  - {<<: *any, op: *batch, mode: per_activation}
  - {<<: *any, op: *forward, mode: per_activation, dtype: f16, layout: nhwc, stat_dtype: f16}
  - {<<: *any, op: batch_norm_bwd, mode: per_activation, dtype: f16, layout: nhwc}

  - {op: column_sum, dtype: [f16, f32, f64]}
