#!/usr/bin/env bash
# test_quantised_values.py on the emulator.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"
# shellcheck source=../python/install.sh
source "$KILN_SOURCE_DIR/tests/python/install.sh"

here=$KILN_SOURCE_DIR/tests/quantised
bash "$here/../emulate.sh" "$here/test_quantised_values.py" "$here/values.yaml"
