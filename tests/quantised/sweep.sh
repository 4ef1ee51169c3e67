#!/usr/bin/env bash
# Every variant of sweep.yaml gives the reference's results, and a row's bits do not depend on the batch.
# With four multiprocessors, a block takes several tiles of a small matrix.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

exits 0 kilnc "$KILN_SOURCE_DIR/tests/quantised/sweep.yaml" --sm host --with-reference -o .
exits 0 kiln verify sweep.kiln --sweep --emulate --multiprocessors 4 --sweep-keys 8
says 'same bits at m='

for template in "$KILN_SOURCE_DIR"/templates/quantised/*.cu; do
    grep -q 'architecture_specific = true' "$template" && continue # only a GPU can run it
    [[ $template == *_reference.cu ]] || says "$(sed -n 's/^namespace \(.*\) {$/\1/p' "$template"): "
done
