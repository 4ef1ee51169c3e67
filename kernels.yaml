# The default manifest: a small sample of each op. List your own shapes here, or in a file of your own
# (make kernels MANIFEST=FILE). Other shapes of these types and options are answered by general variants.
kernels:
  # n and c are left out, so they stay run-time.
  - {op: instance_norm_fwd, dtype: [f32, f16, bf16], layout: [nchw, nhwc], spatial: [196, 784, 3136]}
  - {op: instance_norm_bwd, dtype: [f32, f16, bf16], layout: [nchw, nhwc], spatial: [196, 784, 3136]}
