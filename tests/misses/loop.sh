#!/usr/bin/env bash
# loop.sh CC [FLAG]: run, miss, include the log, rebuild and hit, on the emulator.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

cp -r "$KILN_SOURCE_DIR/tests/misses/ops" .
cp "$KILN_SOURCE_DIR/tests/misses/typed.c.in" typed.c
cat >app.yaml <<'END'
templates: ops
include: misses.yaml
kernels: [{op: count, n: 4}, {op: zero}]
END
touch misses.yaml
exits 0 kilnc app.yaml --sm host -o .
exits 0 "$1" ${2:+"$2"} typed.c -I "$KILN_SOURCE_DIR/runtime" "$KILN_LIB_DIR/libkiln.a" -ldl -pthread -o typed

export KILN_MISS_LOG=misses.yaml KILN_LOG=1
run() { exits "$1" kiln run app.kiln "count $2" --emulate --out y=y.bin; }
general=('n=3 step=5' n=0)
unanswered=('mode=no n=2' 'mode=null n=2' 'mode=any n=2' 'mode=on n=2')

# ---- Miss ----

run 0 n=4
says 'kiln: hit: count n=4: '
run 1 'n=4 step=0'
exits 0 kiln run app.kiln zero --emulate --out y=y.bin
says 'kiln: hit: zero: ' # it has no dimension to fix
exits 0 kiln explain app.kiln 'count n=9' --emulate
says 'a miss: a general variant answers'
exits 1 kiln explain app.kiln 'count mode=no n=9' --emulate
says 'a miss: nothing answers'
exits 1 test -s misses.yaml

for key in "${general[@]}" "${general[@]}"; do
    run 0 "$key"
    says "kiln: miss: count $key: "
done
for key in "${unanswered[@]}"; do
    run 1 "$key"
    says "kiln: miss: count $key: no variant serves"
done
KILN_EMULATOR=./app.host.so exits 0 ./typed
exits 0 diff - <(grep -v '^#' misses.yaml) <<'END'
- {op: count, n: 3, Step: 5}
- {op: count, n: 0}
- {op: count, mode: 'no', n: 2}
- {op: count, mode: 'null', n: 2}
- {op: count, mode: any, n: 2}
- {op: count, mode: 'On', n: 2}
- {op: count, n: 77}
END

# ---- A key that no template serves stops the build, until it is struck out ----

run 1 'mode=unserved n=1'
exits 1 kilnc app.yaml --sm host -o .
says 'misses.yaml:10:3' "no template serves 'count mode=unserved n=1'" 'it has no such mode'
sed -i '/unserved/s/^/# /' misses.yaml
cp misses.yaml before.yaml
run 1 'mode=unserved n=1'

# ---- Rebuild and hit ----

exits 0 kilnc app.yaml --sm host -o .
exits 0 kiln list app.kiln --json
[[ $(grep -c '"kind": "specialised"' <<<"$output") == 8 ]] || fail "the pack should have the 7 misses and n=4"
for key in "${unanswered[@]}" n=77 n=0 'n=3 step=5'; do
    exits 0 kiln explain app.kiln "count $key" --emulate
    says 'a hit: a specialised variant answers'
    variant=$(awk '$1 == "variant" { print $2 }' <<<"$output")
    run 0 "$key"
    says "kiln: hit: count $key: $variant"
done
[[ $(od -An -td8 y.bin | xargs) == '0 5 10' ]] || fail "y is wrong"
exits 0 cmp misses.yaml before.yaml
exits 0 kiln explain app.kiln 'count n=77' --emulate --json
says '"miss": false'

# ---- The settings ----

KILN_LOG=stderr run 0 n=4
says 'kiln: hit'
for setting in 0 '' log.txt log.txt; do
    KILN_LOG=$setting run 0 n=4
    omits 'kiln: hit'
done
[[ $(grep -c 'kiln: hit' log.txt) == 2 && ! -e 0 ]] || fail "only log.txt should be written, once by each run"

cp app.kiln app.yaml ops
for file in app.kiln app.yaml; do
    KILN_MISS_LOG=$file run 0 n=9
    says "$file is not a list of entries"
    exits 0 cmp "$file" "ops/$file"
done
