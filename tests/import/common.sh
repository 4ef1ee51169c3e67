# shellcheck shell=bash
# Sourced by the tests here, in place of check.sh.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

here=$KILN_SOURCE_DIR/tests/import
PATH=$KILN_SOURCE_DIR/.deps/test/bin:$PATH # where build-rules/setup.sh puts gguf, if python3 lacks it
export PYTHONPATH=$here PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1

# emulate_types TYPES: general.kiln, with the example's two ops for these types, on the emulator from now on.
emulate_types() {
    echo "kernels: [{op: [qgemv, dequantize], type: [$1]}]" >general.yaml
    exits 0 kilnc general.yaml --sm host -o .
    export KILN_EMULATOR=./general.host.so
}
