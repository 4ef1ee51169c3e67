# What a program would ship for ResNet-50's forward convolutions, general variants included. It is built for its size.
kernels:
  - {op: conv2d_fwd, dtype: bf16, layout: nhwc, shapes: conv2d.csv}
