# Build with --candidates, then run choices.sh.
templates: [race]
kernels:
  - {op: race, field: [fair, close, unfair, deadly, bad_start, all_bad], m: 40, general: false}
  - {op: race, field: unfair, m: {max: 64, typical: 32}}
  - {op: race, m: [8, 100], general: false}
