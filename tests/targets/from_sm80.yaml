# With the templates that need asynchronous copies, bf16 or TF32.
include: [from_sm75.yaml]
general: false
kernels:
  - &dense {op: [conv2d_fwd, conv2d_dgrad, conv2d_wgrad], template: tiled, dtype: bf16, layout: nhwc,
            n: 32, c: 256, h: 14, w: 14, k: 256, r: 3, s: 3, pad_h: 1, pad_w: 1}
  - {<<: *dense, template: patches, groups: 32}
  - {<<: *dense, template: planes, dtype: f32, math: tensor, layout: nchw}

  - {op: [gemm_fwd, gemm_dx, gemm_dw], template: tiled, dtype: bf16, m: 1024, k: 768, n: 3072}
