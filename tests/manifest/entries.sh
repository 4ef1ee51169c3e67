#!/usr/bin/env bash
# What an entry expands to, and which entries are refused.
# shellcheck source=tests/manifest/expansion.sh
source "$KILN_SOURCE_DIR/tests/manifest/expansion.sh"

# Lists multiply, in the order of the op's fields.
entry 'op: sum, n: [1..2, 8], dtype: [f16, f32]'
gives 'sum dtype=f16 n='{1,2,8} 'sum n='{1,2,8}
entry 'op: [sum, SUM], dtype: [Half, BF16, float32, F16]'
gives 'sum dtype=f16' 'sum dtype=bf16' 'sum'

# Defaults follow earlier fields, and stay open where those are.
entry 'op: sum, dtype: f16, out_dtype: [f16, f32], n: 8, pitch: [8, 9]'
gives 'sum dtype=f16'{,' out_dtype=f32'}' n=8'{,' pitch=9'}
entry 'op: sum, m: any' 'op: sum, pitch: any' 'op: sum, stride: any' 'op: sum, n: 8, pitch: any'
gives 'sum' 'sum stride=any' 'sum n=8 pitch=any'

# Ranges are cut to their multiples, and get a typical value.
entry 'op: sum, m: [{max: 64}, {min: 3, max: 70, multiple_of: 8}, {min: 5, max: 9, multiple_of: 8}, 8]'
gives 'sum m=0..64 m~64' 'sum m=8..64 by 8 m~64' 'sum m=8'
entry 'op: sum, m: [{min: 2}, {min: 500}, {multiple_of: 16}, {min: 1, max: 9, typical: 3}, {typical: 7}]'
gives 'sum m=2..' 'sum m=500.. m~500' 'sum m=0.. by 16 m~112' 'sum m=1..9 m~3' 'sum m~7'
entry 'op: sum, m: [9223372036854775806..9223372036854775807, {min: 9223372036854775800, multiple_of: 10}]'
gives 'sum m=922337203685477580'{6,7,0}

# A key is general if any entry that names it is.
entry 'op: sum, m: 1..2, general: false' 'op: sum, m: 2..3' 'op: sum, m: 3, general: false'
gives 'sum m=1 alone' 'sum m=2' 'sum m=3'

entry 'op: sum, template: split, knobs: {unroll: 1..2, threads: [64, 64, 128]}' 'op: sum, template: split' 'op: sum'
gives 'sum by split threads='{64,128}' unroll='{1,2} 'sum by split' 'sum'

manifest '- &first {op: sum, m: &sizes [1, 2], n: 4}' '- {<<: *first, m: [*sizes, 3]}'
gives 'sum m='{1,2,3}' n=4'

entry "op: sum, m: [$(seq -s, 8 8 264)]" 'op: pool, mode: max, h: 1..32'
exits 0 "$print_requests" kernels.yaml
says 'kernels.yaml:2:5: note: 33 keys of sum differ only in m' 'm: {min: 8, max: 264, multiple_of: 8}'
entry 'op: sum, m: 1..32, n: 1..32'
exits 0 "$print_requests" kernels.yaml
omits note

while IFS='|' read -r text complaint; do
    entry "$text"
    refused "$complaint"
done <<'END'
op: smu|2:10: error: there is no op 'smu'; did you mean 'sum'?
m: 1|names no op
op: sum, strid: 2|2:15: error: sum has no field 'strid'; did you mean 'stride'?
op: sum, m: 1, m: 2|2:21: error: 'm' is given twice
op: sum, m: 1,024|a comma ends a value
op: sum, m: [1,024]|'024' starts with a zero
op: sum, m=4|a colon and a space
op: sum, m: -1|m: '-1' is negative
op: sum, m: []|m has no value
op: sum, m: |m has no value
op: sum, m: 8..1|smaller number first
op: sum, m: 8..|needs both ends
op: sum, m: {mx: 4}|did you mean 'max'?
op: sum, m: {max: [4]}|expected a whole number, but found a list
op: sum, m: {min: 5, max: 4}|min 5 is greater than max 4
op: sum, m: {multiple_of: 0}|at least 1
op: sum, m: {min: 9, max: 15, multiple_of: 8}|no multiple of 8
op: sum, m: {min: 9223372036854775807, multiple_of: 2}|no multiple of 2
op: sum, m: {multiple_of: 8, typical: 12}|typical 12 is not one of
op: sum, dtype: double|sum has no dtype 'double'; it has f16, bf16 and f32
op: sum, dtype: {max: 2}|expected a name for dtype, but found a mapping
op: pool, mode: mxa|did you mean 'max'?
op: pool|pool needs a value for mode
op: sum, n: 0..1|2:5: error: sum n=0: n=0 must be positive
op: sum, n: 10, stride: 4|stride=4 must divide n=10 {sic}
op: sum, n: 10, stride: 0|divides by zero
op: sum, general: maybe|true or false
op: sum, template: spilt|did you mean 'split'?
op: sum, knobs: {threads: 1}|name it with 'template:'
op: sum, template: split, knobs: {thread: 1}|did you mean 'threads'?
op: sum, template: split, knobs: {threads: any}|takes whole numbers
op: sum, template: split, knobs: {threads: 2147483648}|takes whole numbers
op: sum, m: *nowhere|anchor '&nowhere'
op: sum, m: !env M|tag '!env'
op: "s\0um"|zero byte
END
