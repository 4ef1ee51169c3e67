kernels:
  - {op: pool2d, dtype: [bf16, f32], layout: [nchw, nhwc], mode: [max, avg]}
  - {op: pool2d, dtype: bf16, layout: nhwc, mode: max, c: 16, h: 12, w: 10, r: 3, s: 3, stride_h: 2, stride_w: 2, pad_h: 1, pad_w: 1}
  - {op: pool2d, dtype: bf16, layout: [nchw, nhwc], mode: avg, n: 3, c: 72, h: 7, w: 7, r: 7, s: 7}
  - {op: pool2d, dtype: f64, mode: max}
  - {op: pool2d, dtype: f16, layout: nhwc, mode: avg}

  - {op: convert, out_dtype: bf16, out_layout: [nchw, nhwc]}
  - {op: convert, dtype: f16, layout: nhwc, out_dtype: f32, out_layout: nchw}
  - {op: convert, dtype: f64, layout: nhwc, out_dtype: f16, out_layout: nchw}
  - {op: convert, dtype: bf16, out_dtype: f64}
  - {op: convert, out_dtype: bf16, out_layout: nhwc, c: [3, 68], spatial: [49, 1400]}
