templates: [.]
kernels:
  - op: right
    way: [by_atomics, by_swaps, by_library, by_warp_barriers, by_relay, by_half_warps, by_bytes, by_structs,
          by_one_flag, by_three_axes, by_last_block, by_grid_barrier, by_polling]
