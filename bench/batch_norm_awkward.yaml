# Shapes that suit few batch norm kernels: [n, c] inputs, one or three channels, and planes of odd sizes.
kernels:
  - {op: &ops [batch_norm_train, batch_norm_infer, batch_norm_bwd], dtype: f32, shapes: workloads/batch_norm_awkward.csv}
  - {op: *ops, dtype: bf16, layout: nhwc, shapes: workloads/batch_norm_awkward.csv}
