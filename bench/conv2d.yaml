# The convolution workload: every layer's three passes in bf16 and in TF32, and ResNet-50's forward pass in strict f32.
general: false
kernels:
  - {op: &passes [conv2d_fwd, conv2d_dgrad, conv2d_wgrad], dtype: bf16, layout: nhwc, shapes: workloads/conv2d.csv}
  - {op: *passes, dtype: f32, math: tensor, layout: nchw, shapes: workloads/conv2d.csv}
  - {op: conv2d_fwd, dtype: f32, math: strict, layout: nchw, shapes: resnet50/conv2d.csv}
