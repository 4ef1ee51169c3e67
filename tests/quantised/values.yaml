# The variants that test_quantised_values.py runs. For the emulator, build it --with-reference.
kernels:
  # The general variants, so that each shape takes the path that it would for a user.
  - {op: [qgemv, dequantize], type: [q4_k, q5_k, q6_k, q8_0, q4_0, q5_0]}
  - {op: [qgemv, dequantize], type: q4_k, dtype: f16}
  - {op: [qgemv, dequantize], type: q6_k, dtype: bf16}
  - {op: dequantize, type: q5_0, dtype: f16}
  - {op: dequantize, type: q5_k, dtype: bf16}

  # To compare with those.
  - {op: qgemv, type: q4_k, m: [1, 16], k: 2304, n: 19}
  - {op: qgemv, type: q6_k, dtype: bf16, m: 8, k: 2304, n: 19}
  - {op: qgemv, type: q5_0, m: 4, k: 2336, n: 19}

  # A variant for each activation, which between them have the other types in 16 bits.
  - {<<: &one {op: qgemv, m: 5, k: 512, n: 19, general: false}, act: relu, type: q5_k, dtype: f16, param_dtype: f16}
  - {<<: *one, act: relu6, type: q8_0, dtype: bf16}
  - {<<: *one, act: leaky_relu, type: q4_0, dtype: f16}
  - {<<: *one, act: silu, type: q5_0, dtype: bf16, param_dtype: bf16}
  - {<<: *one, act: gelu, type: q4_k}
