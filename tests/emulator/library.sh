#!/usr/bin/env bash
# library.sh PROGRAM: kilnc's library for the emulator, and a program of a user's that runs on it.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

program=$1 out="it's \$a, folder"
# manifest NAME DEFINES
manifest() {
    echo "{templates: ['$KILN_SOURCE_DIR/tests/emulator/ticket'], defines: [$2], kernels: [{op: ticket}]}" >"$1.yaml"
}
emulated() { KILN_EMULATOR=$out/one.host.so "$program" "$@"; }
sorted() { tr ' ' '\n' <<<"$1" | sort -n | xargs; }

# It needs no nvcc, writes no fatbin, and does nothing a second time.
manifest one FIRST=0
exits 0 kilnc one.yaml --sm host -o "$out" --nvcc /missing
says 'for host' one.host.so
omits fatbin spill
exits 0 find "$out" -name '*.fatbin'
omits fatbin
exits 0 kilnc one.yaml --sm host -o "$out"
says 'Nothing has changed'
exits 0 kilnc one.yaml --sm HOST -o elsewhere
exits 0 cmp elsewhere/one.kiln "$out/one.kiln"
exits 0 cmp elsewhere/one.host.so "$out/one.host.so"

# Every thread runs once, in an order that follows the seed alone.
exits 0 emulated "$out/one.kiln"
first=$output
[[ $(sorted "$first") == "$(seq 0 11 | xargs)" ]] || fail 'not each thread ran once'
KILN_EMULATOR_SEED=1 exits 0 emulated "$out/one.kiln"
says "$first"
for seed in {2..9}; do KILN_EMULATOR_SEED=$seed emulated "$out/one.kiln"; done >orders
(($(sort -u orders | wc -l) == 8)) || fail 'seeds share an order'
(($(awk '{print int($1 / 4)}' orders | sort -u | wc -l) > 1)) || fail 'one block is always the first'

KILN_EMULATOR_SEED=-1 exits 1 emulated "$out/one.kiln"
says KILN_EMULATOR_SEED "not '-1'"
KILN_EMULATOR_MULTIPROCESSORS=0 exits 1 emulated "$out/one.kiln"
says 'from 1 to 108'
KILN_EMULATOR=./missing.so exits 1 "$program" "$out/one.kiln"
says 'there is no emulator' missing.so

# A second pack's library is found beside the first. With sm_80 too, each driver takes its own code.
manifest two FIRST=100
exits 0 kilnc two.yaml --sm 80,host -o "$out"
exits 0 emulated "$out/one.kiln" "$out/two.kiln"
[[ $(sorted "$output") == "$({ seq 0 11 && seq 100 111; } | xargs)" ]] || fail 'the packs were mixed up'
exits 0 kiln explain "$out/two.kiln" ticket --sm 80 --json
[[ ${output%%\"others\"*} != *'"host"'* ]] || fail 'a GPU would get the code for the emulator'
STAND_IN_SM=80 LD_LIBRARY_PATH=$KILN_LIB_DIR/stand-in exits 1 "$program" "$out/one.kiln"
says 'nothing in the pack runs'

# A library of another build is refused, and a build with no `host` removes it.
cp "$out/two.kiln" old.kiln
manifest two FIRST=200
exits 0 kilnc two.yaml --sm 80,host -o "$out"
exits 1 emulated old.kiln
says 'not from the same build' two.host.so
exits 0 kilnc two.yaml --sm 80 -o "$out"
omits Compiling
exits 1 test -e "$out/two.host.so"

# A damaged object, or a lost library, is made again.
truncate -s 1000 "$out"/one.build/*.o
rm "$out/one.host.so"
exits 0 kilnc one.yaml --sm host -o "$out"
exits 0 emulated "$out/one.kiln"
says "$first"

strip "$out/one.host.so"
exits 1 emulated "$out/one.kiln"
says 'has been stripped'

manifest ptx 'FIRST=0, WITH_PTX'
exits 1 kilnc ptx.yaml --sm host -o "$out"
says queue.cu:9 'cannot run inline PTX'
KILN_CXX=true exits 1 kilnc one.yaml --sm host -o "$out"
says 'needs g++ 11 or later'
