# Kernels that are wrong on purpose, to show that `kiln verify` notices. Build with --with-reference, then run check.sh.
templates: [.]
kernels:
  - op: faulty
    fault: [no_fault, wrong_value, unwritten, overrun, dirty_workspace, unsteady, ignores_bias, assumes_alignment,
            changes_input]
