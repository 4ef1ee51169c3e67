# Built-in kernels that take tensor maps, tiled and im2col, for compare.py on an H100.
kernels:
  - {op: gemm_fwd, dtype: bf16, m: 1024, k: 512, n: 1024, general: false}
  - {op: conv2d_fwd, dtype: bf16, layout: nhwc, n: 8, c: 128, h: 28, w: 28, k: 128, r: 3, s: 3, pad_h: 1, pad_w: 1,
     general: false}
