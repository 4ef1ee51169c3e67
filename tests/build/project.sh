# shellcheck shell=bash
# Sourced by the tests of whole builds, whose first argument is nvcc.
# shellcheck source=tests/check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"
export KILN_NVCC=$1

# make_project FOLDER: the op blend, a header that it needs, and the manifest app.yaml.
make_project() {
    mkdir -p "$1/headers"
    cp -r "$KILN_SOURCE_DIR/tests/build/blend" "$1/"
    echo '#define BLEND_BIAS 1' >"$1/headers/blend_bias.h"
    cat >"$1/app.yaml" <<'END'
templates: [blend]
include_dirs: [headers]
kernels:
  - {op: blend, n: [8, 9]}
END
}
