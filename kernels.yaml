# The default manifest: a small sample of each op. List your own shapes here, or in a file of your own
# (make kernels MANIFEST=FILE). Other shapes of these types and options are answered by general variants.
kernels:
  # Where n and c are left out, they stay run-time.
  - {op: &instance_norm [instance_norm_fwd, instance_norm_bwd], dtype: [f32, f16, bf16], spatial: 784}
  - {op: *instance_norm, dtype: [f32, f16, bf16], layout: nhwc, n: 8, c: 64, spatial: 784}

  # Two layers of ResNet-50.
  - {op: &batch_norm [batch_norm_train, batch_norm_infer, batch_norm_bwd], n: 32, c: 256, spatial: [196, 3136]}
  - {op: *batch_norm, dtype: bf16, layout: nhwc, n: 32, c: 256, spatial: [196, 3136]}

  # A small linear layer, and one of GPT-2's as PyTorch stores it, for any batch.
  - {op: [gemm_fwd, gemm_dx, gemm_dw], dtype: [f32, bf16], m: 512, k: 256, n: 1024}
  - {op: gemm_fwd, dtype: [f16, bf16], weight_layout: nk, k: 768, n: 3072}

  # A dense layer of ResNet-50 with its gradients, and a depthwise one of MobileNetV2 for any batch.
  - {op: [conv2d_fwd, conv2d_dgrad, conv2d_wgrad], dtype: bf16, layout: nhwc, n: 32, c: 256, h: 14, w: 14, k: 256,
     r: 3, s: 3, pad_h: 1, pad_w: 1}
  - {op: conv2d_fwd, c: 384, h: 14, w: 14, k: 384, r: 3, s: 3, pad_h: 1, pad_w: 1, groups: 384}

  # The way into ResNet, and its two poolings.
  - {op: convert, out_dtype: bf16, out_layout: nhwc, c: 3, spatial: 50176}
  - {op: pool2d, dtype: bf16, layout: nhwc, mode: max, c: 64, h: 112, w: 112, r: 3, s: 3,
     stride_h: 2, stride_w: 2, pad_h: 1, pad_w: 1}
  - {op: pool2d, dtype: bf16, layout: nhwc, mode: avg, c: 2048, h: 7, w: 7, r: 7, s: 7}

  # Any GGUF matrix of these types, with f32 activations. `kilnc import` lists a model's own shapes, which run faster.
  - {op: [qgemv, dequantize], type: [q4_k, q5_k, q6_k, q8_0, q4_0, q5_0]}
