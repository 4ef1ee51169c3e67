# ResNet-50 on 224 x 224 pictures, one at a time or 32. Other batches, sizes and depths run on the general variants.
kernels:
  - {op: convert, out_dtype: bf16, out_layout: nhwc, n: &batches [1, 32], c: 3, spatial: 50176}
  - {op: conv2d_fwd, dtype: bf16, layout: nhwc, n: *batches, shapes: convolutions.csv}
  - {op: pool2d, dtype: bf16, layout: nhwc, mode: max, n: *batches, c: 64, h: 112, w: 112, r: 3, s: 3,
     stride_h: 2, stride_w: 2, pad_h: 1, pad_w: 1}
  - {op: pool2d, dtype: bf16, layout: nhwc, mode: avg, n: *batches, c: 2048, h: 7, w: 7, r: 7, s: 7}
  - {op: gemm_fwd, dtype: bf16, out_dtype: f32, weight_layout: nk, m: *batches, k: 2048, n: 1000}
