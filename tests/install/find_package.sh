#!/usr/bin/env bash
# Projects that find an installed Kiln build their packs, and their programs run.
# shellcheck source=consumer.sh
source "$KILN_SOURCE_DIR/tests/install/consumer.sh"

# ---- The example, from the archive ----

tar -xf "$shipped"/kiln-*.tar.gz
mv kiln-* unpacked
exits 0 cmake -S unpacked/share/doc/kiln/examples/consumer -B example -DCMAKE_PREFIX_PATH="$PWD/unpacked" -DSM=host
exits 0 cmake --build example -j 2
[[ $(grep -c 'Building the pack' <<<"$output") == 1 ]] || fail "the two programs do not share their pack"
rests example

exits 0 cmake --install example --prefix "product ü"
mv example/kernels.host.so .
rm -r example unpacked
prints "$normalised" ./kernels.host.so "product ü/bin/app"
PATH="$PWD/product ü/bin:$PATH" prints "$normalised" ./kernels.host.so app
rm "product ü/bin/kernels.kiln"
prints "$normalised" ./kernels.host.so "product ü/bin/app_embedded"
exits 1 "product ü/bin/app"
says "product ü/bin/kernels.kiln"

exits 0 readelf --wide --segments "product ü/bin/app_embedded"
exits 0 grep -E 'GNU_STACK.* RW ' <<<"$output"
exits 0 nm "product ü/bin/app_embedded"
exits 0 grep -i ' r kiln_pack_kernels_bytes' <<<"$output"

# ---- C++ alone, with two configurations, several packs and libraries ----

make_shop "my shop" <<'END'
project(Shop LANGUAGES CXX)
find_package(Kiln 0.1 REQUIRED)
add_compile_options(-Wall -Wextra -Wpedantic -Wold-style-cast -Werror)

add_executable(shop shop.cpp)
target_link_libraries(shop m)
kiln_add_pack(shop MANIFEST shop.yaml SM host)
kiln_add_pack(shop MANIFEST "2 gpus.yaml" SM 80 90 FLAGS --ptx)

add_executable(other shop.cpp)
kiln_add_pack(other MANIFEST other/shop.yaml SM host)
install(FILES $<TARGET_PROPERTY:other,KILN_PACKS> TYPE BIN)

add_subdirectory(libraries)
END
cd "my shop"
cp shop.yaml '2 gpus.yaml'
mkdir other libraries
echo '#define AMOUNT 2' >other/amount.h
sed 's|\[ops]|[../ops]|; s|\[headers]|[.]|' shop.yaml >other/shop.yaml
cat >libraries/CMakeLists.txt <<'END'
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_library(archive STATIC)
kiln_add_pack(archive MANIFEST ../shop.yaml SM host EMBED)
add_executable(with_archive ../shop.cpp)
target_link_libraries(with_archive PRIVATE archive)

add_library(plugin SHARED ../shop.cpp)
target_compile_definitions(plugin PRIVATE main=run)
set_target_properties(plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY plugins)
kiln_add_pack(plugin MANIFEST ../shop.yaml SM host SHARED)
add_executable(with_plugin with_plugin.cpp)
target_link_libraries(with_plugin PRIVATE plugin)
END
echo 'int run(); int main() { return run(); }' >libraries/with_plugin.cpp

exits 0 cmake -G 'Ninja Multi-Config' -B build -DCMAKE_PREFIX_PATH="$installed"
exits 0 cmake --build build --config Release
prints 101 build/Release/shop.host.so build/Release/shop
prints 102 build/Release/other.shop.host.so build/Release/other
prints 101 build/Release/shop.host.so build/libraries/Release/with_archive
prints 101 build/Release/shop.host.so build/libraries/Release/with_plugin
exits 0 readelf --dynamic build/libraries/plugins/Release/libplugin.so
says libkiln.so.0
exits 0 "$installed/bin/kiln" list 'build/Release/2 gpus.kiln'
says sm_80 sm_90
exits 0 nm build/Release/shop
says pack_2_gpus_open
exits 0 cmake --install build --config Release --prefix product
exits 0 cmp product/bin/other.shop.kiln build/Release/other.shop.kiln

exits 0 cmake --build build --config Debug --target shop
omits 'Building the pack'
prints 101 build/Debug/shop.host.so build/Debug/shop
rests build --config Release
