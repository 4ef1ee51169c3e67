#!/usr/bin/env bash
# Each fault that verify must find, on the emulator.
# shellcheck source=tests/check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

faulty=$KILN_SOURCE_DIR/tests/tools/faulty
exits 0 kilnc "$faulty/faulty.yaml" --sm host --with-reference -o .
exits 0 bash "$faulty/check.sh" kiln faulty.kiln --emulate
says '0 checks failed'
