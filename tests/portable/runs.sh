#!/usr/bin/env bash
# libkiln for another platform runs against the stand-in driver, under qemu-user or Wine.
# Usage: runs.sh aarch64|windows
# shellcheck source=tests/portable/common.sh
source "$KILN_SOURCE_DIR/tests/portable/common.sh"
platform=$1 runner=
export LC_ALL=C.UTF-8
need_compiler "$platform"

if [[ $platform == windows ]]; then
    need runner wine
    export WINEPREFIX=$scratch/wine WINEDEBUG=-all
    trap 'wineserver --wait; rm -rf "$scratch"' EXIT
    exits 0 wineboot --init
    driver=nvcuda.dll drivers=$WINEPREFIX/drive_c/windows/system32 linking=(-static -pthread)
else
    need runner qemu-aarch64
    QEMU_LD_PREFIX=$(realpath "$(dirname "$("$cc" -print-file-name=libc.so.6)")/..")
    export QEMU_LD_PREFIX QEMU_SET_ENV=LD_LIBRARY_PATH=$scratch/drivers
    driver=libcuda.so.1 drivers=$scratch/drivers linking=(-ldl -pthread)
    mkdir "$drivers"
fi
probe=("$runner" ./probe.exe)

build_pack 90 --emit-runtime .
folder='größe 核' long=$(printf 'folder-%050d/' 1 2 3 4 5 6)
mkdir -p "$folder" "$long"
cp sums.kiln "$folder"
cp sums.kiln "$long"
exits 0 "$cc" -I "$KILN_SOURCE_DIR/runtime" "$KILN_SOURCE_DIR/tests/portable/probe.c" \
    kiln.c "${linking[@]}" -o probe.exe
exits 0 "$cc" -shared -fPIC -I "$KILN_SOURCE_DIR/runtime" "${linking[@]}" -o "$driver" \
    "$KILN_SOURCE_DIR"/{tests/runtime/stand_in.c,runtime/targets.c,emulator/graphs.c}

# A driver that lies beside the program, in the working folder, is not taken.
exits 1 "${probe[@]}"
says "there is no NVIDIA driver"
mv "$driver" "$drivers"

STAND_IN_LOG=launches KILN_LOG=1 exits 0 "${probe[@]}" "$long/sums.kiln" locked
says "0 threads failed" "the lock holds" "kiln: hit: column_sum m=5 n=64: " "kiln: miss: column_sum m=5000000049 n=7: "
exits 0 grep -c 'grid . 1 1 block' launches
[[ $output == 2 ]] || fail "the graph did not launch the variant's two kernels"

exits 1 "${probe[@]}" absent.kiln
says "cannot read absent.kiln: "
exits 1 "${probe[@]}" ops
says "cannot read ops: it is not a regular file"
head -c 100 sums.kiln >short.kiln
exits 1 "${probe[@]}" short.kiln
says "it has 100 bytes, and its header says $(stat -c %s sums.kiln)"

# Three processes share both logs. The miss log starts with a line that a killed writer left.
printf '# mine\n- {op: column_su' >"$folder/misses.yaml"
for process in 1 2 3; do
    KILN_MISS_LOG=$folder/misses.yaml KILN_LOG=$folder/log "${probe[@]}" >"printed-$process" &
done
wait
exits 0 diff <(cat printed-* | tr -d '\r') <(printf '%d threads failed\n' 0 0 0)
exits 0 diff <(sort "$folder/misses.yaml") \
    <(echo '# mine' && printf -- '- {op: column_sum, m: %d, n: 7}\n' {5000000000..5000000049})

# KILN_LOG takes no lock. Wine finds a file's end and writes there in two steps, so it may lose a line to a race.
exits 0 grep -c '^kiln: \(hit\|miss\): column_sum' "$folder/log"
[[ $output == 153 || $platform == windows ]] || fail "the log lacks some of each process's 51 keys"
