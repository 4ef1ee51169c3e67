# make kernels SM=80 MANIFEST=examples/existing/existing.yaml FLAGS=--with-reference
# build/bin/kiln verify dist/existing.kiln 'sum_squares n=100000'
# With no GPU, leave out saxpy, which is PTX; then SM=host, and verify --emulate.
templates: [.]
kernels:
  - {op: sum_squares, dtype: [f32, f64], n: [1000, 100000]}
  - {op: saxpy}
