#!/usr/bin/env bash
# check.sh KILN PACK [--emulate]: with a pack of faulty.yaml, verify passes the right kernel and names each fault.
# It stands alone, since it is copied to the GPU machine.
set -uo pipefail

kiln=${1:?usage: check.sh KILN PACK [--emulate]}
pack=${2:?usage: check.sh KILN PACK [--emulate]}
emulate=${3:-}
failures=0

# expect STATUS ARGUMENTS... -- PATTERN...: the output matches each pattern, and none of those that begin with "!".
expect() {
    local wanted=$1 arguments=() output status pattern problem=
    shift
    while [[ $1 != -- ]]; do
        arguments+=("$1")
        shift
    done
    output=$("$kiln" "${arguments[0]}" "$pack" "${arguments[@]:1}" ${emulate:+"$emulate"} 2>&1)
    status=$?
    ((status == wanted)) || problem="the exit status is $status, not $wanted"
    for pattern in "${@:2}"; do
        if [[ $pattern == !* ]]; then
            ! grep -Eq -- "${pattern:1}" <<<"$output" || problem="the output has '${pattern:1}'"
        else
            grep -Eq -- "$pattern" <<<"$output" || problem="the output lacks '$pattern'"
        fi
    done
    if [[ $problem ]]; then
        printf 'FAILED %s: %s\n%s\n' "${arguments[*]}" "$problem" "$output"
        failures=$((failures + 1))
    else
        echo "ok     ${arguments[*]}"
    fi
}

# finds FAULT PATTERN...
finds() {
    expect 1 verify "faulty fault=$1 n=1000" -- '^FAILED' 'to repeat: .* verify' '0 passed, 1 failed' "${@:2}"
}

expect 0 verify 'faulty n=1000' 'faulty n=1' 'faulty n=0' -- 'seed 1' '3 passed, 0 failed'
expect 0 verify 'faulty n=1000' --quick --each-variant --json -- '"passed": true' '"cases": 1,' '"complete": true'

finds wrong_value 'typical: y is wrong: .* element 17 is' '!unwritten|second run|workspace'
finds unwritten 'typical: y has unwritten elements: 1 of 1000' 'element 5 is -?nan'
finds dirty_workspace 'typical: it relies on a clean workspace'
finds unsteady 'typical: y has other bits in a second run' '!is wrong'
finds ignores_bias 'typical: y is wrong' '!none optional:'
expect 0 verify --sweep --variant faulty__staged__general -- 'faulty n=65 ' 'staged: [1-9] of' ' 0 failed'

# ---- A block format of the user's own ----

expect 0 verify 'blocks n=1000' 'blocks n=77 spare=4' -- ' 6 cases' '2 passed, 0 failed'
expect 1 verify 'blocks slip=assumes_4_bytes n=9' -- 'data under-aligned: y is wrong' '!typical:'
expect 1 verify 'blocks slip=outside_block n=9' 'blocks slip=too_many n=9' \
    'blocks slip=not_bytes n=9' -- 'a test_member of data, the i16 at byte 6, lies outside its block of 7 bytes' \
    'data has 5 test_members for this key, and may have 4' 'takes a tensor of bytes, and y is f32' '0 passed, 3 failed'

# ---- Invariance. These results are all well within the tolerance. ----

# drifts KEY PATTERN...
drifts() {
    expect 1 verify "scaled_rows $1" -- '0 passed, 1 failed' '!is wrong|same bits' "${@:2}"
}

expect 0 verify 'scaled_rows m=5 n=34' 'scaled_rows m=1 n=7' 'scaled_rows m=0 n=7' 'scaled_rows order=by_column m=4 n=7' \
    -- 'm=5 n=34 .*same bits at m=1,3,4,6,9,22[,)]' 'same bits at m=2,18[,)]' 'm=0 .*no other m could be compared' \
    'by_column .*no other m could be compared' '4 passed'
expect 0 verify 'scaled_rows m=3 n=34' --quick --each-variant --json -- '"compared_at": \{"m": \[1, 20\]\}'
expect 0 verify --sweep --budget 5000 --variant scaled_rows__each__general -- 'same bits at m=1,' ' 0 failed'

drifts 'drift=follows_m m=5 n=7' 'typical: y is not invariant: 35 of 35 elements differ; .* of m=22 ' '!of m=[456] '
drifts 'drift=follows_m m=20 n=7' 'row 19 has .* as row 0 of m=1 '
drifts 'drift=follows_place m=1 n=7' 'row 0 has .* as row 1 of m=2 '
drifts 'drift=follows_place order=by_column m=4 n=7' '21 of 21 elements differ; row 0 has .* as row 1 of m=4 '
drifts 'drift=follows_neighbour m=1 n=7' 'y is not invariant'
drifts 'drift=follows_variant m=5 n=34' 'of m=3 \[[a-z_]*m_3_' 'of m=9 \[[a-z_]*m_9_' '!of m=22 '
drifts 'drift=follows_variant m=5 n=68' 'of m=5 \[[a-z_]*general' '!of m=22 '
drifts 'drift=follows_alignment m=5 n=7' "x under-aligned: it breaks the promised invariance of y: .* case 'typical'" \
    'varied scalars, under-aligned: it breaks' '!y under-aligned:'
for flag in --quick --each-variant; do
    expect 1 verify 'scaled_rows drift=follows_m m=5 n=7' "$flag" -- 'y is not invariant'
done
expect 1 verify --sweep --budget 5000 --variant '*follows_place__general' -- 'y is not invariant'

# ---- Rows with strides ----

expect 0 verify 'spaced_rows m=5 n=7 ld_x=9 ld_y=12' 'spaced_rows m=1 n=7 ld_x=9 ld_y=9' 'spaced_rows m=0 n=7 ld_y=8' \
    'spaced_rows m=3 n=7 ld_x=7' -- 'ld_y=12 .*same bits at m=1,4,6,22[,)]' '4 passed'
expect 1 verify 'spaced_rows lapse=writes_gap m=5 n=7 ld_x=9 ld_y=9' -- '!is wrong' \
    'typical: 4 elements were written between the rows of y, up to column 7 of row 3' 'y in place of x: 4 elements'
expect 1 verify 'spaced_rows lapse=reads_gap m=5 n=7 ld_x=8' -- 'typical: y is wrong: .* is -?nan'
expect 1 verify 'spaced_rows lapse=follows_stride m=5 n=7' 'spaced_rows lapse=follows_stride m=5 n=7 ld_x=8' \
    -- 'y is not invariant: .* of m=5 with other row strides' '0 passed, 2 failed'
expect 0 verify --variant spaced_rows__each__general -- 'n=64 ld_x=68 ld_y=72 ' 'n=64 ld_x=65 ld_y=67 ' '3 passed'
expect 0 verify --sweep --sweep-keys 16 --budget 5000 --variant spaced_rows__each__general -- '16 passed, 0 failed'
for lapse in writes_gap reads_gap swaps_strides rounds_stride overruns_vector; do
    expect 1 verify --sweep --budget 5000 --variant "*_${lapse}_*" -- 'y is wrong|written between the rows of y'
done

# ---- The emulator stops at a stray access. A GPU shows only its effects. ----

if [[ $emulate ]]; then
    finds overrun 'typical: .*out of bounds in kernel add' 'writes 4 bytes at byte 4000 of y' '!is wrong'
    finds assumes_alignment 'all under-aligned: .*out of bounds in kernel multiply' 'at byte -4 of x' '!typical:'
    finds changes_input 'typical: .*write to an input in kernel multiply' 'at byte 12 of x' '!is wrong'
else
    finds overrun 'typical: [1-4] bytes were written past the end of y' '!is wrong'
    finds assumes_alignment 'all under-aligned: y is wrong' ' x under-aligned: y is wrong' \
        '!typical:|bias under-aligned:'
    finds changes_input 'typical: the input x was changed: 1 elements, up to element 3' '!is wrong'
    expect 0 verify 'faulty n=700001' -- '1 passed, 0 failed'
    expect 0 bench 'faulty n=1000' 'faulty n=4000000' scale=2 --without bias --time 5 -- '2 timed, 0 failed' '!nan|inf'
    expect 0 bench 'blocks n=1001' 'blocks n=100001 spare=4' --time 5 -- '2 timed, 0 failed'
fi

echo "$failures checks failed"
((failures == 0))
