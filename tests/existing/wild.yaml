templates: [wild]
kernels:
  - {op: chain, n: 1..30}
  - {op: negate}
  - {op: width, dtype: [f32, f64]}
  - {op: steps}
