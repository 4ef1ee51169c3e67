#!/usr/bin/env bash
# explain and run on tensors whose rows lie apart.
# shellcheck source=tests/check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

printf 'templates: [%s]\nkernels: [{op: spaced_rows}]\n' "$KILN_SOURCE_DIR/tests/tools/faulty" >rows.yaml
exits 0 kilnc rows.yaml --sm host --with-reference -o .
key='spaced_rows m=2 n=2 ld_x=3 ld_y=4'

exits 0 kiln explain rows.kiln "$key" --emulate
says 'f32[2, 2] with row stride 3' 'f32[2, 2] with row stride 4'
exits 0 kiln explain rows.kiln "$key" --emulate --json
says '"row_stride": 3' '"bytes": 20'

# floats NUMBER...: each is 1, 2, 4 or 8.
floats() {
    local -A high_bytes=([1]='\x80\x3f' [2]='\x00\x40' [4]='\x80\x40' [8]='\x00\x41')
    local number
    for number; do printf '\x00\x00%b' "${high_bytes[$number]}"; done
}

floats 1 2 4 1 >dense.bin
floats 1 2 8 4 1 8 >padded.bin
for x in dense.bin padded.bin; do
    exits 0 kiln run rows.kiln "$key" --emulate x=$x --out y=y.bin
    exits 0 cmp y.bin <(floats 2 4 8 2)
done

floats 1 1 1 2 1 1 4 8 >old.bin
exits 0 kiln run rows.kiln "$key" --emulate x=dense.bin y=old.bin --out y=y.npy
exits 0 grep -acF "'shape': (2, 4)" y.npy
exits 0 kiln run rows.kiln "$key" --emulate x=dense.bin y=y.npy --out y=y.bin
exits 0 cmp y.bin <(floats 2 4 1 2 8 2 4 8)

exits 0 kiln run rows.kiln "$key" --emulate --reference x=padded.bin y=old.bin --out y=exact.bin
exits 0 xargs < <(od -An -tf8 exact.bin)
says '2 4 8 2'

exits 1 kiln run rows.kiln "$key" --emulate x=y.npy --out y=y.bin
says 'y.npy has 8 elements, but x is f32[2, 2] with row stride 3, which needs 4, or 6 with a gap after each row'
