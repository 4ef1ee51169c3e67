# Small enough for the emulator, and swept on a GPU too. tests/gpu/quantised_candidates.yaml has shapes of a model's size.
kernels:
  # Each type once, with every dimension open. Between them they have each dtype and activation. The options come
  # with general variants, whose bits the listed shapes must give.
  - &q4_k {op: qgemv, type: q4_k}
  - &q5_k {op: qgemv, type: q5_k, dtype: f16, param_dtype: f16, act: relu6}
  - &q6_k {op: qgemv, type: q6_k, act: relu}
  - &q8_0 {op: qgemv, type: q8_0, dtype: bf16, param_dtype: bf16, act: silu}
  - &q4_0 {op: qgemv, type: q4_0, dtype: f16, act: gelu}
  - &q5_0 {op: qgemv, type: q5_0, act: leaky_relu}
  - {op: dequantize, type: [q4_k, q5_0]}
  - {op: dequantize, type: [q5_k, q8_0], dtype: f16}
  - {op: dequantize, type: [q6_k, q4_0], dtype: bf16}

  # No n fills its last tile, and no k of a 32-weight type is a multiple of 256.
  - {<<: *q4_k, m: [1, 8, 16], k: 2304, n: 35}
  - {<<: *q5_k, m: 4, k: 768, n: 17}
  - {<<: *q6_k, m: [3, 16], k: 1280, n: 33}
  - {<<: *q8_0, m: 8, k: 1056, n: 47}
  - {<<: *q4_0, m: 19, k: 480, n: 21}
  - {<<: *q5_0, m: [1, 33], k: 2336, n: 15}
  - {op: dequantize, type: q5_0, k: 288, n: 37}

  # The matrix is known, and the batch is not.
  - {<<: *q4_k, k: 512, n: 19}
