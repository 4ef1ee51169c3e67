#!/usr/bin/env bash
# Whole builds with tuning files: which file wins, what kilnc says of stale records, and what it refuses.
# shellcheck source=tests/build/project.sh
source "$KILN_SOURCE_DIR/tests/build/project.sh"
cp -r "$KILN_SOURCE_DIR"/tests/build/{dials,strips} .

# tuning FILE RECORD...: the first record is on line 3.
tuning() { { printf 'version: 1\nrecords:\n' && printf '  - {target: sm_80, shape: %s}\n' "${@:2}"; } >"$1"; }

# answers KEY VARIANT
answers() {
    exits 0 kiln explain dist/app.kiln "$1" --sm 80 --json
    says "\"variant\": \"$2\""
}

# ---- Precedence ----

mkdir sub
printf 'tuning: inner.yaml\nkernels: [{op: dials, n: 1..5}]\n' >sub/more.yaml
printf 'templates: [dials, strips]\ninclude: sub/more.yaml\ntuning: [early.yaml, late.yaml, empty.yaml]\n' >app.yaml
first='template: first, knobs: {rows: 8}' second='template: second, us: 1.5, later: {note: [1]}'
tuning sub/inner.yaml 'dials n='{1,2}", $second"
tuning early.yaml 'dials n='{2,3}", $first"
tuning late.yaml 'dials n='{3,4,5}", $second" "dials n=6, $second" 'unused n=1, template: none'
printf '\xef\xbb\xbfversion: 1\r\nrecords:\r\n  - shape: dials n=4\r\n    target: sm_80\r\n' >given.yaml
: >empty.yaml
echo 'records: []' >none.yaml

exits 0 kilnc app.yaml --sm 80 --tuning given.yaml --tuning none.yaml
says "6 variants (1 general, 4 tuned)"
omits warning
answers 'dials n=1' dials__second__n_1__tuned
answers 'dials n=2' dials__first__n_2__tuned
answers 'dials n=3' dials__second__n_3__tuned
answers 'dials n=4' dials__first__n_4
answers 'dials n=5' dials__second__n_5__tuned

# ---- Rebuilds ----

exits 0 kilnc app.yaml --sm 80 --tuning given.yaml --tuning none.yaml
says "Nothing has changed" "4 tuned"
cp dist/app.kiln before.kiln
tuning late.yaml 'dials n='{5,4,3}", $second"
exits 0 kilnc app.yaml --sm 80 --tuning given.yaml --tuning none.yaml
omits "Nothing has changed" warning
cmp before.kiln dist/app.kiln || fail "the order of the records changed the pack"
exits 0 kilnc app.yaml --sm 80
says "5 tuned"

# ---- Stale records ----

cat >app.yaml <<'END'
templates: [dials, strips]
general: false
kernels:
  - {op: strips, n: 1..12}
  - {op: strips, n: 14, template: wide, knobs: {width: 1}}
END
old='source: 0123456789abcdef'
tuning stale.yaml 'strips n='{1..3}", template: narrow, knobs: {threads: 64}, $old" \
    'strips n='{4,5}', template: gone' 'strips n=6, template: wide, knobs: {gone: 1}' \
    'strips n=7, template: wide' 'strips n=8, template: wide, knobs: {bytes: 16}' \
    "strips n=10, template: wide, knobs: {width: 5}, $old" 'strips n=14, template: narrow' \
    'strips gone=1, template: wide' 'strips n=f16, template: wide'
echo 'records: [{shape: strips n=1, target: sm_90}]' >other.yaml
exits 0 kilnc app.yaml --sm 80 --tuning stale.yaml --tuning other.yaml --tuning ./stale.yaml
says "3 tuned" \
    "stale.yaml:3:5: warning: 3 tuning records for strips::narrow are stale, but still used; the first is here: the" \
    ":6:5: warning: 2 tuning records for strips::gone are stale, and skipped; the first is here: the op has no such" \
    ":8:5: warning: this tuning record for strips::wide is stale, and skipped: the template has no knob 'gone'" \
    "n=7 is not a whole number of strips" "asks more of the arguments" "no longer offers width=5" \
    "the entry at app.yaml:5 pins wide with width=1" "2 tuning records for strips are" "the op has no field 'gone'" \
    "other.yaml: warning: no record of this tuning file is for a shape and target of this build"
[[ $(grep -c warning: <<<"$output") == 9 ]] || fail "expected 9 warnings"

tuning stale.yaml 'strips n='{1..3}', template: narrow, knobs: {threads: 64}' \
    'strips n=4, template: wide, knobs: {spread: 0}'
exits 0 kilnc app.yaml --sm 80 --tuning stale.yaml
says "3 tuned" "is stale, and skipped: strips/wide.cu:11: constexpr variable 'share'"

# ---- Refusals ----

exits 1 kilnc app.yaml --sm 80 --tuning absent.yaml
says "cannot read 'absent.yaml'"
exits 1 kilnc app.yaml --sm 80 --tuning app.yaml
says "app.yaml:1:1: error: this is not a tuning file"

printf 'templates: dials\ntuning: bad.yaml\nkernels: [{op: linked, n: 8}]\n' >app.yaml
exits 1 kilnc app.yaml --sm 80
says "app.yaml:2:9: error: cannot read 'bad.yaml'"

while IFS='|' read -r text complaint; do
    printf '%b\n' "$text" >bad.yaml
    exits 1 kilnc app.yaml --sm 80
    says "bad.yaml:$complaint"
done <<'END'
version: 2\nresults: {}|1:10: error: this tuning file is of version 2, and this kilnc reads only up to version 1
version: one|1:10: error: the version must be a whole number from 1 up, not 'one'
- {op: linked}|1:1: error: this is not a tuning file
records: {shape: a}|1:10: error: expected a list of records
records: [a]|1:11: error: expected a record
records: [{target: 80}]|1:11: error: this record has no 'shape'
records: [{shape: a}]|1:11: error: this record has no 'target'
records: [{shape: a, target: h100}]|1:30: error: 'h100' is not a target
records: [{shape: n=1, target: 80}]|1:19: error: a shape starts with an op's name, and 'n=1' does not
records: [{shape: a n, target: 80}]|1:19: error: expected FIELD=VALUE after the shape's op, but found 'n'
records: [{shape: a n=1 n=2, target: 80}]|1:19: error: the shape gives n twice
records: [{shape: a n=8/2, target: 80}]|1:19: error: n: '8/2' is not a choice, a size or a range
records: [{shape: a n=any/0, target: 80}]|1:19: error: n: 'any/0' is not
records: [{shape: a n=1..99999999999999999999, target: 80}]|1:19: error: n: '1..99999999999999999999' is not
records: [{shape: a n=1..7/8, target: 80}]|1:19: error: n: no size lies in the range '1..7/8'
records: [{shape: a, target: 80, knobs: {k: 1}}]|1:41: error: knobs belong to one template
records: [{shape: a, target: 80, template: t, knobs: [1]}]|1:54: error: expected knobs
records: [{shape: a, target: 80, template: t, knobs: {k: 2147483648}}]|1:58: error: the knob k takes a whole number
records: [{shape: a, target: 80, template: t, source: abc}]|1:55: error: source must be 16 hexadecimal digits, not 'abc'
records:\n- {shape: linked, target: 80}\n- {shape: linked n=any, target: 8.0}|3:3: error: 'linked' on sm_80 has a record on line 2
END
