# The example's ops for any shape.
kernels:
  - {op: convert, out_dtype: bf16, out_layout: nhwc}
  - {op: conv2d_fwd, dtype: bf16, layout: nhwc, act: [none, relu]}
  - {op: pool2d, dtype: bf16, layout: nhwc, mode: [max, avg]}
  - {op: gemm_fwd, dtype: bf16, out_dtype: f32, weight_layout: nk}
