#!/usr/bin/env bash
# emulate.sh SCRIPT MANIFEST: builds the manifest for the emulator, and gives its pack to a Python test.
# shellcheck source=check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

PATH=$KILN_SOURCE_DIR/.deps/test/bin:$PATH # where build-rules/setup.sh puts NumPy, if python3 lacks it
exits 0 kilnc "$2" --sm host --with-reference -o .
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python3 -B "$1" "$(basename "$2" .yaml).kiln" --emulate
