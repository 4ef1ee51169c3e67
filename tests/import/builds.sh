#!/usr/bin/env bash
# The command line, and that what is printed builds as it stands, whatever the names in its comments.
# shellcheck source=common.sh
source "$KILN_SOURCE_DIR/tests/import/common.sh"

exits 0 kilnc import --help
says 'kilnc import MODEL' --batch --dtype --layout
exits 2 kilnc import
says 'no model is named'
exits 2 kilnc import model.gguf --sm 80
says "import has no option '--sm'"
while IFS='|' read -r option message; do
    exits 2 kilnc import model.onnx "$option"
    says "$message"
done <<'END'
--bacth=1|did you mean '--batch'?
--batch|--batch needs a value
--batch=0|whole numbers from 1
--batch=1,x|not 'x'
--batch=8..1|must go upwards
--batch=1..5000|at most 1024 sizes
--dtype=i8|the choices are f16, bf16, f32 and f64
--layout=chw|the choices are nchw and nhwc
END

model=$'a\nkernels: [\xff.gguf'
python3 -c 'import models, sys
models.write(sys.argv[1], [(name, "q8_0", (3, 64)) for name in models.AWKWARD_NAMES])' "$model"
import_to_full_disk() { kilnc import "$model" >/dev/full; }
exits 1 import_to_full_disk
says 'cannot write the manifest'

exits 0 kilnc import "$model" --batch 1,4 --dtype half
says '{op: qgemv, type: q8_0, dtype: f16, k: 64, n: 3, m: [1, 4]}' '{op: dequantize, type: [q8_0], dtype: f16}'
exits 1 kilnc import "$model" --dtype f64
says 'quantised matrices take f16, bf16 and f32'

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
