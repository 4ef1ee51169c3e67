#!/usr/bin/env bash
# The caret stands under the value, whatever else is on its line.
# shellcheck source=tests/manifest/expansion.sh
source "$KILN_SOURCE_DIR/tests/manifest/expansion.sh"

# shows LINE CELLS: the error ends with this line, and a caret after so many cells.
shows() {
    exits 1 "$print_requests" kernels.yaml
    [[ $output == *$'\n'"$1"$'\n'"$(printf "%$2s")^" ]] || fail "the line or the caret is wrong"
}

printf '\xef\xbb\xbf- {op: smu}\r\n' >kernels.yaml
shows '- {op: smu}' 7
printf -- '# \xc3\xa9\r\n- {shapes: \xc3\xa9\xe6\xbc\xa2,\top: smu}' >kernels.yaml
shows $'- {shapes: \xc3\xa9\xe6\xbc\xa2,    op: smu}' 23

sizes=$(seq -s, 1000 1999)
manifest "- {op: sum, m: [$sizes,x,$sizes]}"
shows "...${sizes: -79},x,${sizes:0:78}..." 83

entry 'op: sum, shapes: shapes.csv'
printf 'model,m\n\x1b\xff,\x07\n' >shapes.csv
shows '\x1b\xff,\x07' 9
says "m: '\\x07' is not"
