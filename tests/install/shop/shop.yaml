templates: [ops]
include_dirs: [headers]
kernels:
  - {op: add, n: 1, general: false}
