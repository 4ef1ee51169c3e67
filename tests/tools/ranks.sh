#!/usr/bin/env bash
# explain and run show the rank that the key chooses. The op also has a choice and a dimension of one name.
# shellcheck source=tests/check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

cat >norm.yaml <<'END'
kernels:
  - {op: batch_norm_train, layout: nhwc, mode: [spatial, per_activation], template: unaligned, general: false}
END
exits 0 kilnc norm.yaml --sm host -o .
head -c $((2 * 3 * 5 * 4)) /dev/zero >x.bin

# has_shape MODE EXTENTS NPY_SHAPE
has_shape() {
    local key="batch_norm_train layout=nhwc n=2 c=3 spatial=5 mode=$1"
    exits 0 kiln explain norm.kiln "$key" --emulate
    says "f32[$2], optional"
    exits 0 kiln run norm.kiln "$key" --emulate x=x.bin --out y=y.bin --out save_mean=mean.npy
    exits 0 grep -acF "'shape': ($3)" mean.npy
}

has_shape spatial 3 3,
has_shape per_activation '5, 3' '5, 3'
