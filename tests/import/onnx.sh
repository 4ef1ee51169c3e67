#!/usr/bin/env bash
# What `kilnc import` makes of ONNX models.
# shellcheck source=common.sh
source "$KILN_SOURCE_DIR/tests/import/common.sh"

python3 -m unittest discover -s "$here/networks" "$@"
