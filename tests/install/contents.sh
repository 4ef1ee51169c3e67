#!/usr/bin/env bash
# What is installed works where it was moved to, also through pkg-config; and the .deb holds the same.
# shellcheck source=consumer.sh
source "$KILN_SOURCE_DIR/tests/install/consumer.sh"

exits 0 diff -r "$KILN_SOURCE_DIR/templates" "$installed/share/kiln/templates"
exits 0 diff -r "$KILN_SOURCE_DIR/docs" "$installed/share/doc/kiln/docs"
exits 0 cmp "$KILN_SOURCE_DIR/LICENSE" "$installed/share/doc/kiln/LICENSE"

# Through links, as from a folder on the PATH.
ln -s "$installed"/bin/{kilnc,kiln} .
echo 'kernels: [{op: instance_norm_fwd, n: 8, c: 64, spatial: 784, general: false}]' >norm.yaml
exits 0 ./kilnc norm.yaml --sm host -o .
exits 0 ./kiln list norm.kiln
says spatial_784

# pkg-config escapes the space for a shell.
PKG_CONFIG_PATH=$(dirname "$(find "$installed" -name kiln.pc)")
export PKG_CONFIG_PATH
exits 0 ./kilnc --version
says "kilnc $(pkg-config --modversion kiln)"
cp "$KILN_SOURCE_DIR/examples/normalise.c" .
exits 0 sh -c "cc normalise.c -o shared $(pkg-config --cflags --libs kiln) -lm"
exits 0 sh -c "cc normalise.c -o static $(pkg-config --cflags --libs --static kiln | sed s/-lkiln/-l:libkiln.a/) -lm"
LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*} KILN_EMULATOR=./norm.host.so exits 0 ./shared norm.kiln
says ': correct'
KILN_EMULATOR=./norm.host.so exits 0 ./static norm.kiln
says ': correct'
exits 0 readelf --dynamic shared
says libkiln.so.0

# Away from its files, kilnc says where it expected them.
mkdir -p alone/bin
cp "$installed/bin/kilnc" alone/bin
exits 1 alone/bin/kilnc norm.yaml --sm 80 -o .
says alone/ share/kiln/templates KILN_TEMPLATES

[[ -e /etc/debian_version ]] || exit 0
exits 0 dpkg-deb --field "$shipped"/kiln_*.deb Depends
says libc6 ninja-build g++
[[ -e $KILN_SOURCE_DIR/.deps/env/include/clang-c ]] || says libclang
exits 0 dpkg-deb --contents "$shipped"/kiln_*.deb
exits 1 grep -v '^[-dl]r.[-x]r.[-x]r.[-x] root/root .* \./usr/' <<<"$output"
exits 0 dpkg-deb --extract "$shipped"/kiln_*.deb root
exits 0 diff <(cd "$installed" && find . | sort) <(cd root/usr && find . | sort)
exits 0 root/usr/bin/kilnc norm.yaml --sm host -o from-deb
exits 0 cmp norm.kiln from-deb/norm.kiln
