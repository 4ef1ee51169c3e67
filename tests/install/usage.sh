#!/usr/bin/env bash
# Mistakes in a project's CMakeLists.txt are named when it is configured.
# shellcheck source=consumer.sh
source "$KILN_SOURCE_DIR/tests/install/consumer.sh"

make_shop shop <<'END'
project(Shop LANGUAGES C)
find_package(Kiln REQUIRED)
add_executable(shop shop.c)
add_library(headers INTERFACE)
include(mistake.cmake)
END

# refuses COMMANDS TEXT...
refuses() {
    echo "$1" >shop/mistake.cmake
    exits 1 cmake -G Ninja -S shop -B build -DCMAKE_PREFIX_PATH="$installed"
    output=$(tr -s ' \n' ' ' <<<"$output")
    says "${@:2}"
}

refuses 'kiln_add_pack(shp MANIFEST shop.yaml SM 80)' "there is no target 'shp'"
refuses 'kiln_add_pack(shop shop.yaml SM 80)' "'shop.yaml' is none of MANIFEST"
refuses 'kiln_add_pack(shop SM 80)' 'name the manifest'
refuses 'kiln_add_pack(shop MANIFEST shop.yaml SM EMBED)' 'name the GPUs'
refuses 'kiln_add_pack(shop MANIFEST shp.yaml SM 80)' 'there is no file' shop/shp.yaml
refuses 'kiln_add_pack(headers MANIFEST shop.yaml SM 80)' 'a program or a library that this project compiles'
refuses 'kiln_add_pack(shop MANIFEST shop.yaml SM 80)
         kiln_add_pack(shop MANIFEST shop.yaml SM 90)' "already has a pack whose C names start with 'shop'"
echo 'kiln_add_pack(shop MANIFEST ../shop.yaml SM 80)' >shop/ops/CMakeLists.txt
refuses 'add_subdirectory(ops)' 'in the folder that adds the target'
refuses 'find_package(Kiln 0.2 REQUIRED)' 'compatible with requested version "0.2"'
refuses 'set(KILN_KILNC /no/kilnc)
         find_package(Kiln)' "KILN_KILNC is '/no/kilnc'"

# kilnc's own errors fail the build, each time.
echo 'kiln_add_pack(shop MANIFEST shop.yaml SM host)' >shop/mistake.cmake
sed -i 's/op: add/op: adt/' shop/shop.yaml
exits 0 cmake -G Ninja -S shop -B build
for _ in 1 2; do
    exits 1 cmake --build build
    says shop.yaml:4 "'adt'"
done

# ---- Cross-compiling, with Kiln as a subfolder ----

cross=$(command -v aarch64-linux-gnu-gcc aarch64-conda-linux-gnu-gcc | head -1) || true
[[ -n $cross ]] || exit 77
make_shop abroad <<END
project(Shop LANGUAGES C)
add_subdirectory([[$KILN_SOURCE_DIR]] kiln)
add_executable(shop shop.c)
kiln_add_pack(shop MANIFEST shop.yaml SM 87 EMBED)
END
configure=(cmake -G Ninja -S abroad -B abroad/build -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER="$cross")
if ! command -v kilnc >/dev/null; then
    exits 1 "${configure[@]}"
    says -DKILN_KILNC=PATH
fi
exits 0 "${configure[@]}" -DKILN_KILNC="$installed/bin/kilnc"
exits 0 cmake --build abroad/build
exits 0 readelf --file-header abroad/build/shop
says AArch64
exits 0 python3 -c 'import sys; pack, program = (open(path, "rb").read() for path in sys.argv[1:])
assert pack in program' abroad/build/shop.shop.files/shop.kiln abroad/build/shop
