#!/usr/bin/env bash
# The command line, and that what is printed builds as it stands, whatever the names in its comments.
# shellcheck source=common.sh
source "$KILN_SOURCE_DIR/tests/import/common.sh"

exits 0 kilnc import --help
says 'kilnc import MODEL.gguf'
exits 2 kilnc import
says 'no model is named'
exits 2 kilnc import model.gguf --sm 80
says "import has no option '--sm'"

model=$'a\nkernels: [\xff.gguf'
python3 -c 'import models, sys
models.write(sys.argv[1], [(name, "q8_0", (3, 64)) for name in models.AWKWARD_NAMES])' "$model"
import_to_full_disk() { kilnc import "$model" >/dev/full; }
exits 1 import_to_full_disk
says 'cannot write the manifest'

kilnc import "$model" >app.yaml
exits 0 kilnc app.yaml --sm 80 -o .
for m in 1 16; do
    exits 0 kiln explain app.kiln "qgemv type=q8_0 m=$m k=64 n=3" --sm 80
    says "__m_${m}__k_64__n_3"
done
exits 0 kiln explain app.kiln 'qgemv type=q8_0 m=17 k=64 n=3' --sm 80
says __general

mv app.kiln direct.kiln
mv app.yaml model.yaml
echo 'include: model.yaml' >app.yaml
exits 0 kilnc app.yaml --sm 80 -o .
exits 0 cmp app.kiln direct.kiln
