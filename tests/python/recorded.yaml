# For the driver that records launches. The op has a workspace.
templates: [../../examples/column_sum]
kernels:
  - {op: column_sum}
