#!/usr/bin/env bash
# With the generator that is the last argument, a pack is built again when an input changes, and only then.
# shellcheck source=consumer.sh
source "$KILN_SOURCE_DIR/tests/install/consumer.sh"

cp -r "$installed" "own kiln"
make_shop "my shop" <<'END'
project(Shop LANGUAGES C)
find_package(Kiln REQUIRED)
add_custom_command(OUTPUT made.yaml DEPENDS made.in
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/made.in made.yaml VERBATIM)
add_executable(shop shop.c)
kiln_add_pack(shop MANIFEST shop.yaml SM host FLAGS ${FLAGS} DEPENDS ${PROJECT_BINARY_DIR}/made.yaml)
add_executable(embedded shop.c)
kiln_add_pack(embedded MANIFEST shop.yaml SM host FLAGS ${FLAGS} EMBED)
END
cd "my shop"
mkdir early
cat >shop.yaml <<'END'
templates: [ops]
include_dirs: [early, headers]
include: [more.yaml, build/made.yaml]
tuning: tuning.yaml
kernels:
  - {op: add, shapes: shapes.csv, general: false}
END
printf 'n\n1\n' >shapes.csv
echo '- {op: add, n: 2, general: false}' >more.yaml
echo '- {op: add, n: 3, general: false}' >made.in
echo '{version: 1, records: []}' >tuning.yaml

# kilnc runs, and the programs are left alone.
checks() {
    exits 0 cmake --build build
    says 'Building the pack'
    omits 'Building C' Linking
    rests build
}

# Both programs get the new pack, and print this.
rebuilds() {
    exits 0 cmake --build build
    says 'Building the pack'
    rests build
    prints "$1" build/shop.host.so build/shop
    prints "$1" build/shop.host.so build/embedded
}

holds() {
    exits 0 "$installed/bin/kiln" list build/shop.kiln
    says "$1"
    exits 0 grep -c "$1" build/embedded
}

exits 0 cmake -G "$4" -B build -DCMAKE_PREFIX_PATH="$scratch/own kiln"
rebuilds 101
exits 0 cmake build
touch notes.txt
rests build

for input in shop.yaml more.yaml tuning.yaml ops/add.h "$scratch/own kiln"/{bin/kilnc,share/kiln/emulator/cuda.h} \
    "$scratch/own kiln/share/kiln/templates/include/kiln/language.cuh"; do
    touch "$input"
    checks
done

echo 4 >>shapes.csv
rebuilds 101
holds __n_4
sed -i s/3/5/ made.in
rebuilds 101
holds __n_5

echo '#define AMOUNT 2' >headers/amount.h
rebuilds 102
echo '#define AMOUNT 3' >early/amount.h # hides the other
rebuilds 103
sed 's/plain/better/; s/priority = 1/priority = 2/; s/AMOUNT/10 * AMOUNT/' ops/plain.cu >ops/better.cu
rebuilds 130
rm ops/better.cu
rebuilds 103

exits 0 cmake build -DFLAGS=--quiet
checks
rm build/shop.shop.files/shop.kiln
checks
rm build/shop build/shop.kiln
exits 0 cmake --build build --target shop
prints 103 build/shop.host.so build/shop

exits 0 cmake --build build --target clean
exits 0 find build -name '*.kiln' -o -name '*.so' -o -name '*.build'
[[ -z $output ]] || fail "cleaning left some of the pack"
