# For test_gpu.py, bench/python_calls.py and examples/torch_op.py on a GPU.
kernels:
  - {op: &both [instance_norm_fwd, instance_norm_bwd], dtype: [f32, f64]}
  - {op: *both, dtype: bf16, layout: nhwc}
