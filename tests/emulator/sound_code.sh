#!/usr/bin/env bash
# The emulator finds no fault in the sound kernels of right/, and gets their results, in many orders of the threads.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

exits 0 kilnc "$KILN_SOURCE_DIR/tests/emulator/right/right.yaml" --sm host --with-reference -o .
for seed in 1 2 3 4 5; do
    exits 0 kiln verify --emulate right.kiln --seed $seed
    says '13 passed, 0 failed'
done
