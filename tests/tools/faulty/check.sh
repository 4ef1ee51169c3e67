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

# The emulator stops at a stray access. A GPU shows only its effects.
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
fi

echo "$failures checks failed"
((failures == 0))
