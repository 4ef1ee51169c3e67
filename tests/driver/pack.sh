#!/usr/bin/env bash
# With no GPU: the pack of driver_checks builds, and holds the variants that the checks count on.
# shellcheck source=../check.sh
# shellcheck source=tests/check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

exits 0 kilnc "$KILN_SOURCE_DIR/tests/driver/driver.yaml" --sm 80,90 -o .
exits 0 kiln explain driver.kiln "pad rows=21 columns=40" --sm 90 --json
says $'"answer": {\n    "variant": "pad__mapped'
exits 0 kiln explain driver.kiln "pad rows=21 columns=40" --sm 80 --json
says $'"answer": {\n    "variant": "pad__plain'

export LD_LIBRARY_PATH=$KILN_LIB_DIR/stand-in
exits 1 driver_checks driver.kiln # the stand-in runs no kernel, so no check may pass
says FAILED
omits passed
