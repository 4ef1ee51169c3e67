templates: [ops]
kernels:
  - {op: builtins, group: [widening, narrowing, halves, reals, integers, shuffles, votes, atomics, teams]}
