#!/usr/bin/env bash
# verify --sweep on the emulator, and what the other commands make of candidates.
# shellcheck source=tests/check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

exits 0 kilnc "$KILN_SOURCE_DIR/tests/tools/emulated/sweep.yaml" --sm 80,host --candidates -o .
pack=sweep.kiln
culprit=triple__tiled__flaw_past_tile__items_3
key='triple flaw=past_tile n=97'

# ---- Candidates ----

exits 0 kiln list $pack
says 'host     candidate' 'sm_80    candidate'
exits 0 kiln list $pack --json
says '"kind": "candidate"' '"candidate": true'
exits 0 kiln explain $pack "$key" --sm 80
says '(sm_80, general)'
omits $culprit
exits 0 kiln verify $pack --emulate
says '1 passed'
exits 0 kiln verify $pack "$key" --emulate
exits 0 kiln verify $pack "$key" --emulate --each-variant --general
says '1 passed'
exits 1 kiln verify $pack "$key" --emulate --each-variant
says '2 passed, 1 failed'
exits 1 kiln verify $pack "$key" --emulate --specialised
says '1 passed, 1 failed'

# ---- A bug that shows only one past the tile of one knob value ----

exits 1 kiln verify $pack --emulate --sweep --seed 3
says "$key  [$culprit]" 'y has unwritten elements: 1 of 97' ' 1 failed, 3 variants not run' \
    'triple::tiled: 5 of 16 variants, with items=2,3,5' '8 for another device' \
    'NOT RUN  triple__tiled__flaw_serves_nothing__general: no key was found' 'the square of n=64 is not 2' \
    'triple n=200  [triple__tiled__n_from8to200by8__items_5]' 'triple n=201  [triple__tiled__general]'
sweep=$output
exits 1 bash -c "$(sed -n 's/^    to repeat: //p' <<<"$sweep")"
says "$key  [$culprit]" "$(grep '^    typical' <<<"$sweep")" '0 passed, 1 failed'

exits 1 kiln verify $pack --emulate --sweep --seed 3
[[ $output == "$sweep" ]] || fail 'the same seed gave another sweep'
exits 1 kiln verify $pack --emulate --sweep --seed 4
says "$key  [$culprit]"
[[ $(grep -o 'triple .*\[' <<<"$output") != "$(grep -o 'triple .*\[' <<<"$sweep")" ]] ||
    fail 'another seed gave the same keys'

# ---- Options and exit status ----

exits 0 kiln verify $pack --emulate --sweep --variant '*past_tile__items_5' --sweep-keys 5
says '1 of 2 variants, with items=5' '5 passed, 0 failed'
exits 0 kiln verify $pack --emulate --sweep --variant $culprit --budget 150
omits n=97
exits 1 kiln verify $pack --emulate --sweep --variant '*serves_nothing__general' --json
says '"variants_run": 0' '"target": "host", "could_run": true' '"target": "sm_80", "could_run": false' \
    '"complete": true'
exits 1 kiln verify $pack --emulate --variant '*serves_nothing__general'
says 'serves its typical key'
exits 2 kiln verify $pack "$key" --emulate --sweep
says 'draws its own keys'
exits 2 kiln verify $pack --emulate --budget 9
says '--budget needs --sweep'
