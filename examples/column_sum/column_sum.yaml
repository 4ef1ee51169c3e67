# make kernels SM=80 MANIFEST=examples/column_sum/column_sum.yaml FLAGS=--with-reference
# build/bin/kiln verify dist/column_sum.kiln
# With no GPU: SM=host, and verify --emulate.
templates: [.]
kernels:
  - {op: column_sum, dtype: [f16, f32], m: 5000, n: [64, 1000]}
