#!/usr/bin/env bash
# kiln extract: a loader that has only its files must launch what libkiln launches.
# shellcheck source=tests/check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

here=$KILN_SOURCE_DIR/tests/deploy
python=$(python3 -c 'import sys; print(sys.executable)') # past any launcher, which takes longer than the script
exits 0 kilnc "$here/ops/ops.yaml" --sm 80,90 --ptx -o .
key='medley rows=200 columns=64'

# ---- With no GPU ----

extracts() { exits "$1" kiln extract ops.kiln "${@:2}"; }

extracts 0 "$key" --sm 90 -o "new/a b"
says 'new/a b/launch.json' medley__hopper 'sm=90 multiprocessors=132' 'x: aligned to 32' 'y: aligned to 16' \
    'bias: aligned to 4, or left out' 'extra: aligned to 16, or left out' 'counts: left out' \
    "workspace  $((512 + 200 * 64 * 4)) bytes"
fatbin=$(basename "new/a b"/*.fatbin)
cmp "new/a b/$fatbin" "fatbin/$fatbin"
extracts 0 "$key" --sm 90 -o out --json --multiprocessors 114
cmp out/launch.json <(echo "$output")
output=$(tr -d ' \n' <<<"$output")
says '"grid":[114,1,1]' '"device":{"sm":90,"multiprocessors":114}' '"default_hex":"fdff"' '"least":0.0,"greatest":10.0' \
    '"default":0.29999999999999999' '"ptx":false'

extracts 0 "$key" --sm 86 -o out
says 'medley__plain__columns_64 (sm_80' $'sm=86\n' 'x: aligned to 2'
extracts 0 "$key" --sm 120 -o out --json
says '"ptx": true' '"target": "sm_90"' medley__plain
extracts 0 "$key" --sm 90 -o out --variant '*plain*general'
says '(sm_90, general)'

extracts 1 "$key" --sm 75 -o none
says 'no variant serves this key on an sm_75'
extracts 1 "$key" --sm 80 -o none --variant '*hopper*'
says 'does not serve it: its code is for sm_90a'
extracts 1 "$key" --sm 90 -o none --align extra=8
says 'tensor map extras needs extra to be 16-byte aligned'
extracts 1 "$key" --sm 90 -o none --with counts --align counts=4
says 'counts must be 8-byte aligned'
extracts 1 "$key" --sm 90 -o ops.kiln/none
says 'cannot make the folder ops.kiln/none'
CUDA_VISIBLE_DEVICES='' extracts 1 "$key" -o none
says 'with --sm, extract needs no GPU'
misuses() {
    extracts 2 "$key" "${@:2}"
    says "$1"
}
misuses 'needs a folder' --sm 90
misuses 'names no variant of medley' --sm 90 -o none --variant 'other*'
misuses "'x' is not an optional tensor" --sm 90 -o none --without x
misuses "'scale' is not a tensor" --sm 90 -o none --align scale=4
misuses 'a power of two' --sm 90 -o none --align x=24
misuses "from 4 to 65536, not '2'" --sm 90 -o none --align y=2
misuses '--multiprocessors needs --sm' -o none --multiprocessors 4
[[ ! -e none ]] || fail 'a refusal left a folder'

# ---- Against libkiln ----

export LD_LIBRARY_PATH=$KILN_LIB_DIR/machine MACHINE_GPUS=90
agrees() { exits 0 "$python" -BS "$here/compare.py" ops.kiln "$@"; }

agrees "$key" scale=2.5 step=7
says 'with 3 tensor maps' 'attribute 4: 8 2 1' 'attribute 2: 1' 'attribute 6: 1' 'grid 132' '@4+512' ffffffffffdfffff
omits 5count
agrees 'medley rows=2000 columns=128' --with counts --without extra --without bias --align y=4
says 'general with 2 tensor maps' 5count
omits ffffffffffdfffff # only a small im2col map needs mending
STAND_IN_DRIVER=13020 agrees "$key" --without extra --without bias
omits ffffffffffdfffff # and only for older drivers
agrees 'medley rows=0 columns=64' --without extra --without bias
says 'with 0 tensor maps' gather
omits spread
agrees "$key" --fallback --with counts --without extra --without bias
says medley__plain 'attribute 6: 1'
MACHINE_GPUS=86 agrees "$key" --without extra --without bias
says medley__plain
omits attribute

extracts 0 "$key" --sm 90 --multiprocessors 114 -o out
exits 1 "$python" -BS "$here/loader.py" out
says 'for multiprocessors=114, and this device has 132'
