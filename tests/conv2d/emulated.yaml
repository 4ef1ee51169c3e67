# For the emulator, which has time for few variants. gpu.yaml has more types and options.
include: listed.yaml
kernels:
  # With these open too, an entry gives the general variants and no others.
  - <<: &open {stride_h: any, stride_w: any, pad_h: any, pad_w: any, extra_pad_h: any, extra_pad_w: any,
               dilation_h: any, dilation_w: any, groups: any}
    op: &passes [conv2d_fwd, conv2d_dgrad, conv2d_wgrad]
    dtype: bf16
    layout: nhwc
  - {<<: *open, op: *passes, dtype: f32, math: tensor}
  - {<<: *open, op: conv2d_fwd, dtype: f16, math: strict, layout: nhwc, out_dtype: f32, param_dtype: f16,
     act: leaky_relu, pad_mode: reflect}
