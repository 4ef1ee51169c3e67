#!/usr/bin/env bash
# Whole builds with candidates: what kilnc says, and that the rest of the pack does not change.
# shellcheck source=tests/build/project.sh
source "$KILN_SOURCE_DIR/tests/build/project.sh"
cp -r "$KILN_SOURCE_DIR/tests/build/dials" .
printf 'templates: [dials]\nkernels:\n  - {op: dials, n: 8, general: false}\n' >app.yaml

exits 0 kilnc app.yaml --sm 80 --with-reference
omits candidate
cp -r dist plain

exits 0 kilnc app.yaml --sm 80 --max-candidates 3
says "5 variants (0 general, 1 reference, 3 candidates) for sm_80, 3 fatbins" \
    "app.yaml:3:5: note: the cap of 3 leaves some" "first with rows=1 for 'dials n=8' on sm_80; --max-candidates 8 covers"
exits 0 kilnc app.yaml --sm 80 --max-candidates 8
omits note
exits 0 kilnc app.yaml --sm 80 --candidates
says "11 candidates" "Compiling 1 of 3 units"

for fatbin in plain/fatbin/*; do
    cmp "$fatbin" "dist/fatbin/${fatbin##*/}" || fail "candidates changed $fatbin"
done
cmp plain/app.h dist/app.h || fail "candidates changed the header"
exits 0 kiln explain dist/app.kiln 'dials n=8' --sm 80 --json
says '"variant": "dials__first__n_8"'

exits 1 kilnc app.yaml --sm 80 --candidates --max-variants 12
says "more than 12 variants"
omits Searching

sed 's/n: 8/n: 1..20/' app.yaml >long.yaml
exits 1 kilnc long.yaml --sm 80 --max-candidates 1 --max-variants 40
says "Searching for candidates: 16 of 20 shapes done"
exits 1 kilnc long.yaml --sm 80 --max-candidates 1 --max-variants 40 --quiet
omits Searching

sed -i 's|^constexpr int step = .*|&\nconstexpr int share = 6 / (step - 2);|' dials/second.cu
exits 1 kilnc app.yaml --sm 80 --candidates
says "second.cu:6:15: error" "(in dials::second with step=2, for dials n=8 on sm_80)"

sed -i 's|^constexpr int step = .*|constexpr struct { int all[1]; } steps{{1}};\nconstexpr int step = knob(steps.all, 0);|' \
    dials/second.cu
exits 1 kilnc app.yaml --sm 80 --candidates
says "cannot read the candidates of the knob 'step'"
