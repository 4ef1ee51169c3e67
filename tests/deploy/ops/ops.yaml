templates: [.]
kernels: [{op: medley, columns: 64}]
