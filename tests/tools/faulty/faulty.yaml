# Kernels that are wrong on purpose, to show that `kiln verify` notices. Build with --with-reference, then run check.sh.
templates: [.]
kernels:
  - op: faulty
    fault: [no_fault, wrong_value, unwritten, overrun, dirty_workspace, unsteady, ignores_bias, assumes_alignment,
            changes_input]
  - op: scaled_rows
    drift: [steady, follows_m, follows_place, follows_neighbour, follows_alignment]
  - {op: scaled_rows, drift: [steady, follows_variant], m: [3, 9], n: 34}
  - {op: scaled_rows, drift: follows_variant, m: {max: 1000}, n: 68}
  - {op: scaled_rows, order: by_column, drift: [steady, follows_place], m: 4, general: false}
  - {op: blocks, slip: [no_slip, assumes_4_bytes, outside_block, too_many, not_bytes], spare: any}
  - op: spaced_rows
    lapse: [no_lapse, writes_gap, reads_gap, swaps_strides, rounds_stride, overruns_vector, follows_stride]
    ld_x: any
    ld_y: any
    general: false
