# make kernels SM=80 MANIFEST=examples/column_sum/column_sum.yaml FLAGS=--with-reference
# build/bin/kiln verify dist/column_sum.kiln
templates: [.]
kernels:
  - {op: column_sum, dtype: [f16, f32], m: 5000, n: [64, 1000]}
