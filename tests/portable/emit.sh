#!/usr/bin/env bash
# kilnc --emit-runtime: what it writes and refuses, and a program on the emulator that is built from nothing else.
# shellcheck source=tests/portable/common.sh
source "$KILN_SOURCE_DIR/tests/portable/common.sh"

# A kilnc on its own, with no compiler to be found, and a folder that does not exist.
folder="third party/\$kiln; ü"
cp "$KILN_BIN_DIR/kilnc" alone
exits 0 env PATH= KILN_NVCC=none KILN_TEMPLATES=none ./alone --emit-runtime "$folder"
says "$folder/kiln.c" "$folder/kiln.h"
exits 0 ls -A "$folder"
[[ $output == $'kiln.c\nkiln.h' ]] || fail "there are other files"
version=$(kilnc --version)
for name in kiln.c kiln.h; do
    exits 0 head -n 1 "$folder/$name"
    says --emit-runtime "Kiln ${version#kilnc }"
done
exits 0 diff <(tail -n +4 "$folder/kiln.h") "$KILN_SOURCE_DIR/runtime/kiln.h"
exits 1 grep -F -e "$KILN_SOURCE_DIR/" -e "$KILN_BIN_DIR" "$folder"/kiln.[ch]

# Its own files are replaced, however they were saved, but only if they differ. No other file is.
cp "$folder/kiln.h" fresh.h
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' fresh.h; } >"$folder/kiln.h"
touch -d 2001-01-01 "$folder/kiln.c"
exits 0 kilnc --emit-runtime="$folder" --quiet
[[ -z $output && $folder/kiln.c -ot fresh.h ]] || fail "it spoke, or wrote an unchanged file"
exits 0 cmp "$folder/kiln.h" fresh.h
mkdir pottery
echo 'int fire(void);' >pottery/kiln.h
exits 1 kilnc --emit-runtime pottery
says "'pottery/kiln.h' was not written by --emit-runtime"
[[ $(cat pottery/*) == 'int fire(void);' ]] || fail "the folder has changed"

exits 1 kilnc --emit-runtime fresh.h/inside
says "fresh.h"
exits 2 kilnc --emit-runtime
says "--emit-runtime needs a value"
exits 2 kilnc --emit-runtime . --sm 80
says "no manifest is named"
exits 2 kilnc kiln.yaml --emit-runtime dist --sm 80
says "would both be kiln.h"

build_pack host --emit-runtime .
need_compiler gcc
check_emitted_source
exits 0 "$cc" -std=c11 "${strict[@]}" -O2 -I. "$KILN_SOURCE_DIR/tests/portable/sum.c" kiln.c -o sum -ldl -pthread
exits 0 env KILN_EMULATOR=./sums.host.so ./sum sums.kiln
says "128 of 128 are right"
