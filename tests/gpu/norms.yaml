# The variants that norm_keys.sh exercises.
kernels:
  # Small planes, with n and c open.
  - op: instance_norm_fwd
    dtype: &types [f16, bf16, f32, f64]
    layout: &layouts [nchw, nhwc]
    spatial: &planes [1, 7, 49, 196, 784, 3136]
  - {op: instance_norm_bwd, dtype: *types, layout: *layouts, spatial: *planes}

  # Fixed shapes that divide evenly into nothing: odd planes, narrow vectors, ragged slabs.
  - {op: instance_norm_fwd, dtype: [bf16, f32], layout: *layouts, n: 3, c: &odd [1, 6, 40], spatial: [1001, 90001]}
  - {op: instance_norm_bwd, dtype: [bf16, f32], layout: *layouts, n: 3, c: *odd, spatial: [1001, 90001]}

  # Options, through their general variants.
  - {op: instance_norm_fwd, act: [relu, relu6, leaky_relu, silu, gelu]}
  - {op: instance_norm_fwd, dtype: f64, layout: nhwc, act: [silu, gelu]}
  - {op: instance_norm_fwd, dtype: f16, layout: nhwc, act: relu, param_dtype: f16, stat_dtype: f16}
  - {op: instance_norm_fwd, dtype: bf16, param_dtype: bf16, stat_dtype: bf16}
  - {op: instance_norm_bwd, dtype: bf16, param_dtype: bf16}

  # Batch norm: general variants, listed shapes that take each kind of slab, and options.
  - {op: &batch [batch_norm_train, batch_norm_infer, batch_norm_bwd], dtype: *types, layout: *layouts}
  - {op: *batch, dtype: [bf16, f32], layout: *layouts, n: 32, c: 30, spatial: 729}
  - {op: *batch, dtype: [bf16, f32], layout: *layouts, n: 512, c: 40, spatial: 9}
  - {op: *batch, dtype: [bf16, f32], n: 100000, c: 300, spatial: 1}
  - {op: *batch, mode: per_activation}
  - {op: *batch, mode: per_activation, dtype: f16, layout: nhwc}
  - {op: &forward [batch_norm_train, batch_norm_infer], act: [relu, gelu]}
  - {op: *forward, dtype: f16, layout: nhwc, act: relu, param_dtype: f16, stat_dtype: f16}
