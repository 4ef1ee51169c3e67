#!/usr/bin/env bash
# A project in C++ alone fetches Kiln from a git URL. Its program runs, and its own settings are left alone.
# shellcheck source=consumer.sh
source "$KILN_SOURCE_DIR/tests/install/consumer.sh"

make_repository repository
make_shop "my shop" <<'END'
project(Shop LANGUAGES CXX)
include(FetchContent)
FetchContent_Declare(Kiln GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(Kiln)
add_executable(shop shop.cpp)
kiln_add_pack(shop MANIFEST shop.yaml SM host)
install(TARGETS shop)
add_custom_target(version COMMAND Kiln::kilnc --version)
file(GENERATE OUTPUT targets CONTENT "$<TARGET_FILE:Kiln::kiln> $<TARGET_FILE:Kiln::shared> $<TARGET_FILE:Kiln::tool>")
END
cd "my shop"
configure=(cmake -G Ninja -B build -DURL="file://$scratch/repository" "${as_found[@]}")

# A machine with no headers.
exits 1 "${configure[@]}" -DCMAKE_FIND_ROOT_PATH="$scratch/nothing" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY
says libclang-dev

exits 0 "${configure[@]}" -U 'CMAKE_FIND_ROOT_PATH*' -DCMAKE_C_FLAGS=-DOF_THE_PROJECT
exits 0 cmake --build build
prints 101 build/shop.host.so build/shop
rests build
exits 0 cmake --build build --target version
says 'kilnc 0.'

exits 0 grep -x 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt
exits 1 grep -E '^(CPACK_|CMAKE_INSTALL_LIBDIR)' build/CMakeCache.txt
exits 0 ninja -C build -t commands shop
exits 0 grep -e '-c .*/shop.cpp' <<<"$output"
omits -W -std= -D_ -O
exits 0 ninja -C build -t commands kiln_static
says -DOF_THE_PROJECT
exits 0 ninja -C build -t commands kiln_emulator
omits -DOF_THE_PROJECT
exits 0 ninja -C build -t targets all
omits example- bench_ /tests/ libkiln_python
exits 0 ls build/_deps/kiln-build/bin
[[ $output == kilnc ]] || fail "more was built than the project needs"
exits 0 cmake --install build --prefix product
exits 0 find product -type f
[[ $output == product/bin/shop ]] || fail "Kiln's files were installed with the project"

# kilnc's sources are inputs too.
touch build/_deps/kiln-src/generator/main.c
exits 0 cmake --build build
says 'Building the pack'
rests build

# The example, with the kilnc that is now built.
exits 0 cmake -G 'Unix Makefiles' -S "$KILN_SOURCE_DIR/examples/consumer" -B example -DSM=host \
    -DKILN_REPOSITORY="file://$scratch/repository" -DKILN_KILNC="$PWD/build/_deps/kiln-build/bin/kilnc"
exits 0 cmake --build example
prints "$normalised" example/kernels.host.so example/app
prints "$normalised" example/kernels.host.so example/app_embedded
