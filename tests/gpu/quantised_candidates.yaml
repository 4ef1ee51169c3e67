# Built with --candidates: qgemv's templates and knob values, on matrices that give each multiprocessor several tiles.
kernels:
  - {op: qgemv, type: q4_k, m: 1, k: 4096, n: 14339}
  - {op: qgemv, type: q6_k, m: 16, k: 8960, n: 1531}
  - {op: qgemv, type: q4_k, m: 16, k: 4096, n: 4099}
  - {op: qgemv, type: q5_k, m: 11, k: 8960, n: 1531}
