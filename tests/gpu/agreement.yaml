# The variants that test_agreement.py and test_pytorch.py run, on a GPU and on the emulator.
kernels:
  - {op: [instance_norm_fwd, instance_norm_bwd], dtype: &types [f16, bf16, f32, f64], layout: &layouts [nchw, nhwc]}
  - {op: &batch [batch_norm_train, batch_norm_infer, batch_norm_bwd], dtype: *types, layout: *layouts}
  - {op: *batch, mode: per_activation}
  - {op: *batch, mode: per_activation, dtype: f16, layout: nhwc}
  - {op: [batch_norm_train, batch_norm_infer], dtype: bf16, layout: nhwc, param_dtype: bf16, stat_dtype: bf16}
  - {op: batch_norm_bwd, dtype: bf16, layout: nhwc, param_dtype: bf16}

  # Fixed dimensions fold checks away, so listed shapes have other code than general variants.
  - {op: *batch, n: 32, c: 256, spatial: [196, 3136]}
  - {op: *batch, dtype: bf16, layout: nhwc, n: 32, c: 256, spatial: [196, 3136]}
