templates: [.]
kernels:
  - {op: triple, n: {min: 8, max: 200, multiple_of: 8}, template: tiled, knobs: {items: 5}}
  - {op: triple, flaw: [past_tile, serves_nothing]}
