# Small layers of the forms that have templates of their own. Fixed dimensions also fold checks away, so each has other
# code than a general variant. emulated.yaml and gpu.yaml include this, and the tests find its layers in the pack.
# Each variant costs CI a second or two, so the passes and the two kinds share the layers out, and `template` saves the
# fallbacks.
general: false
kernels:
  # Depthwise. With h=1, the stride has a phase that dx lacks.
  - {<<: [&bf16 {dtype: bf16, layout: nhwc}, &same {r: 3, s: 3, pad_h: 1, pad_w: 1}], template: strips,
     op: [conv2d_fwd, conv2d_wgrad], c: 16, h: 6, w: 7, k: 16, groups: 16}
  - {<<: [*bf16, *same, &halving {stride_h: 2, stride_w: 2}], template: strips,
     op: conv2d_dgrad, c: 8, h: 1, w: 6, k: 8, groups: 8}

  # Groups of a few channels, and not as many filters.
  - {<<: [&tf32 {dtype: f32, math: tensor}, *same, *halving], template: strips,
     op: conv2d_fwd, c: 4, h: 7, w: 8, k: 6, groups: 2}

  # Narrow groups of 4, 8 and 16 channels.
  - {<<: [*bf16, *same], template: patches, op: conv2d_fwd, c: 32, h: 4, w: 5, k: 32, groups: 8}
  - {<<: [*bf16, *same, *halving], template: patches, op: conv2d_dgrad, c: 8, h: 5, w: 6, k: 16, groups: 2}
  - {<<: [*bf16, *same, *halving], template: patches, op: conv2d_wgrad, c: 32, h: 5, w: 4, k: 32, groups: 4}
  - {<<: [*tf32, *same, *halving], template: planes, op: conv2d_dgrad, c: 32, h: 5, w: 6, k: 32, groups: 2}
  - {<<: [*tf32, *same], template: planes, op: conv2d_wgrad, c: 18, h: 3, w: 5, k: 20, groups: 2}

  # Stems.
  - {<<: [*bf16, *halving], template: patches, op: conv2d_fwd, c: 3, h: 7, w: 8, k: 16, r: 7, s: 7, pad_h: 3, pad_w: 3}
  - {<<: [*tf32, *same], template: planes, op: conv2d_fwd, c: 3, h: 5, w: 7, k: 12}
  - {<<: [*tf32, *same, *halving], op: conv2d_wgrad, n: 2, c: 3, h: 7, w: 8, k: 16}

  # Pointwise, and 3x3 with a stride.
  - {<<: *tf32, template: planes, op: conv2d_fwd, c: 16, h: 3, w: 4, k: 24, r: 1, s: 1}
  - {<<: [*bf16, *same, *halving], op: conv2d_dgrad, n: 2, c: 16, h: 5, w: 6, k: 24}

  # An empty batch has no tiles for a model of time to count.
  - {<<: *bf16, op: conv2d_fwd, n: 0, c: 168, h: 1, w: 1, k: 8, r: 1, s: 1}
