#!/usr/bin/env bash
# A manifest's own keys, its includes, and the forms in which it may be saved.
# shellcheck source=tests/manifest/expansion.sh
source "$KILN_SOURCE_DIR/tests/manifest/expansion.sh"

mkdir -p mine 'sub dir/theirs' headers
printf '%s\n' 'templates: theirs' 'tuning: old.yaml' 'defines: [A=1, C]' 'include: ../misses.yaml' \
    'kernels: [{op: sum, shapes: m.csv}]' >'sub dir/more.yaml'
printf 'm\n3\n' >'sub dir/m.csv'
echo '- {op: sum, m: 2}' >misses.yaml
: >empty.yaml
manifest 'templates: [mine]' 'include_dirs: headers' 'defines: {A: 1, B: , TEXT: "a b"}' 'nvcc_flags: [-lineinfo]' \
    'tuning: [a.yaml, b.yaml]' 'general: false' 'include: [misses.yaml, empty.yaml, sub dir/more.yaml]' \
    'kernels: [{op: sum, m: 0}, {op: sum, m: 1, general: true}]'
gives 'templates mine' 'templates sub dir/theirs' 'include_dir headers' 'define '{A=1,B,'TEXT=a b',C} 'flag -lineinfo' \
    'tuning '{'sub dir/old',a,b}.yaml 'sum m=0 alone' 'sum m=1' 'sum m=2 alone' 'sum m=3'

printf '\xef\xbb\xbf---\r\nkernels:\r\n  - op: sum\r\n    m: 4\r\n---\r\n' >kernels.yaml
gives 'sum m=4'
echo '[{op: sum, m: 4}]' | iconv -t UTF-16 >kernels.yaml
gives 'sum m=4'

while IFS='|' read -r text complaint; do
    printf '%b\n' "$text" >kernels.yaml
    refused "$complaint"
done <<'END'
# nothing|lists no kernels
kernel: []|did you mean 'kernels'?
just words|expected a manifest
kernels: {op: sum}|expected a list of entries
kernels: [sum]|expected an entry
[a]: b|expected a key, but found a list
kernels: []\n---\nkernels: []|2:1: error: a second YAML document
kernels:\n\t- op: sum|2:1: error: YAML does not allow a tab
kernels:\n  - {op: sum|2:5: error: invalid YAML
kernels:\n  - op: \xe9t\xe9|not UTF-8
- op:\xc2\xa0sum\n  m: 1|no-break space
templates: [absent]|there is no folder 'absent'
include: [absent.yaml]|1:11: error: cannot read 'absent.yaml'
include: [mine]|cannot read 'mine'
defines: [-DA]|as NAME or NAME=VALUE
defines: [A=1, A=2]|contradicts
defines: {A: "1\\n2"}|one line
nvcc_flags: {a: b}|expected a flag
nvcc_flags: -Xptxas -O2|1:13: error: each item is one argument
nvcc_flags: [-DA=1 -DB]|each item is one argument
END
