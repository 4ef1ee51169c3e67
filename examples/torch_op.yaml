# The kernels of torch_op.py.
kernels:
  - {op: [instance_norm_fwd, instance_norm_bwd], dtype: [f32, f64]}
