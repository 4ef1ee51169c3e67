#!/usr/bin/env bash
# Which tiles and slices the GEMM templates take, and which knobs they refuse.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

# build STATUS TARGET ENTRY
build() {
    printf 'kernels:\n  - {general: false, %s}\n' "$3" >one.yaml
    exits "$1" kilnc one.yaml --sm "$2" -o .
}

# A manifest may pin any value. These would race, hang, or add rows twice.
layer='op: gemm_dw, dtype: bf16, m: 4096, k: 128, n: 128'
for knob in 'warp_rows: 48' 'warp_columns: 48' 'warps_down: 3' 'warps_across: 3' 'step_bytes: 96' 'stages: 1'; do
    build 1 80 "$layer, template: tiled, knobs: {$knob}"
    says 'no warp can take this tile'
done
for knob in 'crew_count: 4' 'tile_rows: 96' 'blocks_down: 3' 'blocks_across: 3' 'sheets: 3' 'stages: 1'; do
    build 1 90 "$layer, template: persistent, knobs: {$knob}"
    says 'no crew can take this tile'
done

# A range has tiles for both its ends, whatever is typical and however far it goes.
build 0 90 'op: gemm_dx, dtype: bf16, m: {max: 1000000000000000000, typical: 1}, k: 4096, n: 4096, template: persistent'
exits 0 kiln explain one.kiln 'gemm_dx dtype=bf16 m=1 k=4096 n=4096' --sm 90
says multiply_narrow
exits 0 kiln explain one.kiln 'gemm_dx dtype=bf16 m=8192 k=4096 n=4096' --sm 90
says tile_rows=256
omits multiply_

# A long batch is cut even where the weight fills the GPU: 8 slices of 64 MiB, and 256 rows of 16 KiB for dbias.
build 0 host 'op: gemm_dw, m: 1048576, k: 4096, n: 4096, template: tiled'
exits 0 kiln explain one.kiln 'gemm_dw m=1048576 k=4096 n=4096' --emulate --json
says "\"workspace_bytes\": $((8 * 2 ** 26 + 256 * 2 ** 14)),"
