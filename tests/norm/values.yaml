# The variants that test_norm_values.py runs. Build it --with-reference.
templates: [../../examples/column_sum]
kernels:
  # The general variants, so that each size of plane takes the path that it would for a user.
  - {op: &both [instance_norm_fwd, instance_norm_bwd], layout: &layouts [nchw, nhwc]}

  # For the other types and options, one template that takes any shape.
  - {<<: &any {template: unaligned, general: false}, op: *both, dtype: [f16, f64], layout: *layouts}
  - {<<: *any, op: *both, dtype: bf16}
  - {<<: *any, op: instance_norm_fwd, dtype: bf16, layout: nhwc, param_dtype: bf16, stat_dtype: bf16}
  - {<<: *any, op: instance_norm_bwd, dtype: bf16, layout: nhwc, param_dtype: bf16}
  - {op: instance_norm_fwd, act: [relu, relu6, leaky_relu, silu, gelu], template: resident, general: false}

  - {op: column_sum, dtype: [f16, f32, f64]}
