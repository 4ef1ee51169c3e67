templates: [.]
kernels:
  - {op: triple, dtype: [f32, f16]}
  - {op: triple, flaw: [strays_in_workspace, depends_on_order, never_ends, bad_reference]}
