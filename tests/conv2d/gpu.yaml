# For a GPU. test_conv2d_values.py takes each entry that has general variants, and each small layer that is listed.
include: [listed.yaml, gpu_listed.yaml]
kernels:
  # With these open too, an entry gives the general variants and no others.
  - <<: &open {stride_h: any, stride_w: any, pad_h: any, pad_w: any, extra_pad_h: any, extra_pad_w: any,
               dilation_h: any, dilation_w: any, groups: any}
    op: &passes [conv2d_fwd, conv2d_dgrad, conv2d_wgrad]
    dtype: [bf16, f64]
    layout: nhwc
  - {<<: *open, op: *passes, dtype: f16}
  - {<<: *open, op: *passes, dtype: f32, math: [strict, tensor]}

  # The other types and options, once each.
  - {<<: *open, op: conv2d_fwd, dtype: bf16, layout: nhwc, param_dtype: bf16, act: gelu, pad_mode: reflect}
  - {<<: *open, op: conv2d_fwd, dtype: f32, math: tensor, act: relu, pad_mode: reflect}
  - {<<: *open, op: conv2d_fwd, dtype: f16, layout: nhwc, out_dtype: f32, param_dtype: f16, act: leaky_relu}
  - {<<: *open, op: conv2d_dgrad, dtype: f32, math: tensor, layout: nhwc}
  - {<<: *open, op: conv2d_wgrad, dtype: f16, layout: nhwc, out_dtype: f16, param_dtype: f16}

  # A huge image of known_answers.py. The other is too much for the sweep's references, and goes to general variants.
  - {op: conv2d_fwd, dtype: f16, c: 512, h: 968, w: 968, k: 1, r: 3, s: 3, pad_h: 1, pad_w: 1}
