# A real layer for each template that any GPU runs.
general: false
kernels:
  - &norm {op: [instance_norm_fwd, instance_norm_bwd, batch_norm_train, batch_norm_bwd], template: resident,
           dtype: bf16, n: 8, c: 256, spatial: 784}
  - {<<: *norm, template: unaligned}
  - {<<: *norm, template: rounds, dtype: f32, c: 32, spatial: 262144}
  - {<<: *norm, template: woven, layout: nhwc, c: 3, spatial: 50176}
  - {<<: *norm, template: woven_unaligned, layout: nhwc, c: 3, spatial: 50176}
  - {<<: *norm, op: batch_norm_infer, template: runs}
  - {<<: *norm, op: batch_norm_infer, template: columns, layout: nhwc}
  - {<<: *norm, op: batch_norm_infer, template: unaligned}

  - &dense {op: [conv2d_fwd, conv2d_dgrad, conv2d_wgrad], template: unaligned, dtype: f16, layout: nhwc,
            n: 32, c: 256, h: 14, w: 14, k: 256, r: 3, s: 3, pad_h: 1, pad_w: 1}
  - {<<: *dense, template: strips, groups: 256}
  - {<<: *dense, template: plain, groups: 256}

  - {op: [gemm_fwd, gemm_dx, gemm_dw], template: unaligned, dtype: f16, m: 1024, k: 768, n: 3072}

  - {op: qgemv, template: fitted, m: 1, k: 4096, n: 14336}
  - {op: qgemv, template: unaligned, m: 1, k: 4096, n: 14336}
  - {op: dequantize, k: 4096, n: 14336}

  - &pool {op: pool2d, template: compact, dtype: bf16, layout: nhwc, mode: max, c: 64, h: 112, w: 112, r: 3, s: 3}
  - {<<: *pool, template: unaligned}
  - &convert {op: convert, template: vectors, out_dtype: bf16, out_layout: nhwc, c: 3, spatial: 50176}
  - {<<: *convert, template: unaligned}
