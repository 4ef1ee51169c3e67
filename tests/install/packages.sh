#!/usr/bin/env bash
# Installs and packages Kiln for the other tests. The checkout and its build go with the scratch folder.
# shellcheck source=consumer.sh
source "$KILN_SOURCE_DIR/tests/install/consumer.sh"
rm -rf "$shipped"
mkdir -p "$shipped"

# The libraries' folder is as deep as a distribution makes it. Without optimisation the build takes half the time.
make_repository checkout
exits 0 cmake -G Ninja -S checkout -B build -DKILN_BUILD_TESTS=OFF -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_INSTALL_LIBDIR="lib/$(gcc -print-multiarch)" "${as_found[@]}"
exits 0 cmake --build build --target kilnc kiln_tool kiln_shared

DESTDIR=$PWD/staged exits 0 cmake --install build --prefix /opt/kiln
mv staged/opt/kiln "$installed"
exits 0 find staged -type f
[[ -z $output ]] || fail "files were installed outside the prefix"

cd build
exits 0 cpack -B packages
find packages -maxdepth 1 -type f -exec mv {} "$shipped" \;
