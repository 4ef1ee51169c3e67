#!/usr/bin/env bash
# The importer and the example on a model that ggml itself wrote, if it is at hand.
# shellcheck source=common.sh
source "$KILN_SOURCE_DIR/tests/import/common.sh"

model=${KILN_VECTORS:-$KILN_SOURCE_DIR/../shared/vectors/ggml}/tiny.gguf
if [[ ! -e $model ]]; then
    echo "SKIPPED: there is no $model; KILN_VECTORS names another folder"
    exit 77
fi

exits 0 python3 -c 'import models, sys
found, wanted = models.entries_in(models.run_import(sys.argv[1]).stdout), models.entries_for(sys.argv[1])
assert found == wanted and len(found) == 8, (found, wanted)' "$model"
exits 0 kilnc import "$model"
says 'skipped f32 vectors (5)'

emulate_types 'q4_k, q6_k'
exits 0 example-multiply general.kiln "$model"
says token_embd.weight 'type=q4_k m=4 k=256 n=320' ': correct'
exits 0 example-multiply general.kiln "$model" blk.1.ffn_down.weight
says 'type=q6_k m=4 k=512 n=256' ': correct'
