#!/usr/bin/env bash
# Each header of templates/include/kiln/ compiles for the emulator, so none has PTX for sm_80 and no twin. Each twin
# stands for a header, and no template asks where it runs.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

cd "$KILN_SOURCE_DIR"
for header in templates/include/kiln/*; do echo "#include <kiln/${header##*/}>"; done >"$scratch/all.cpp"
compile() { g++ -std=c++17 -w -fsyntax-only "$@" -include cuda_runtime.h "$scratch/all.cpp"; }
exits 0 compile -Iemulator/include -Itemplates/include
exits 1 compile -Itemplates/include -Iemulator/include
says 'cannot run inline PTX'

for twin in emulator/include/kiln/*; do exits 0 test -f "templates/include/kiln/${twin##*/}"; done
exits 1 grep -rniE 'emulat|__CUDACC__|__NVCC__|__GNUC__|__SANITIZE' templates
exits 1 grep -rnwE 'asm|__asm__' templates --exclude-dir=include
