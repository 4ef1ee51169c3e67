#!/usr/bin/env bash
# pool2d and convert on the emulator: against NumPy, then each variant against the reference.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"
# shellcheck source=../python/install.sh
source "$KILN_SOURCE_DIR/tests/python/install.sh"

here=$KILN_SOURCE_DIR/tests/glue
exits 0 kilnc "$here/glue.yaml" --sm host --with-reference -o .
export KILN_EMULATOR=./glue.host.so
python3 "$here/test_glue_values.py" glue.kiln --emulate
exits 0 kiln verify glue.kiln --sweep --sweep-keys 4 --budget 32768 --quick
says pool2d::{compact,unaligned}: convert::{vectors,unaligned}:
