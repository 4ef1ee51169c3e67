#!/usr/bin/env bash
# libkiln builds with another compiler as a static and a shared library, which import and export only what they should.
# Usage: builds.sh clang|aarch64|windows
# shellcheck source=tests/portable/common.sh
source "$KILN_SOURCE_DIR/tests/portable/common.sh"
platform=$1 program=$KILN_SOURCE_DIR/tests/portable/sum.c
need_compiler "$platform"

exits 0 kilnc --emit-runtime .
check_emitted_source
[[ $platform != clang ]] || exit 0

# The shared library is from the files of runtime/, and the static one from kiln.c.
mapfile -t sources < <(sed -n "s|^/\* ======== \(runtime/.*\.c\) .*|\1|p" kiln.c)
shared=libkiln.so exe=
[[ $platform != windows ]] || shared=kiln.dll exe=.exe
exits 0 "$cc" -std=c11 "${strict[@]}" -D_DEFAULT_SOURCE -DKILN_BUILDING_SHARED -fPIC -fvisibility=hidden -shared \
    "${sources[@]/#/$KILN_SOURCE_DIR/}" -o "$shared"
exits 0 "$cc" -std=c11 "${strict[@]}" -O2 -c kiln.c
exits 0 "${tools}ar" rc libkiln.a kiln.o
exits 0 "$cc" -std=c11 "${strict[@]}" -I. "$program" "./$shared" -o "with_shared$exe"
libraries=(-ldl -pthread)
[[ $platform != windows ]] || libraries=()
exits 0 "$cc" -std=c11 "${strict[@]}" -I. "$program" libkiln.a "${libraries[@]}" -o "with_static$exe"

imports() { "${tools}objdump" --private-headers "$1" | awk '/DLL Name:|NEEDED/ { print tolower($NF) }'; }
if [[ $platform == windows ]]; then
    format=pei-x86-64 allowed='^(kernel32|msvcrt|ucrtbase|api-ms-win-crt-.*)\.dll$'
    exports() { "${tools}objdump" --private-headers "$1" | sed -n '/^\[Ordinal.Name Pointer/,/^$/s/^\t\[.* //p'; }
else
    format=elf64-littleaarch64 allowed='^(libc|libdl|libpthread|ld-linux)[.-]'
    exports() { "${tools}nm" --dynamic --defined-only "$1" | awk '$3 !~ /^_/ { print $3 }'; }
fi

for file in "$shared" "with_static$exe"; do
    exits 0 "${tools}objdump" --file-headers "$file"
    says "$format"
    imports "$file" >imported
    exits 0 grep -E "$allowed" imported
    exits 1 grep -Ev "$allowed" imported
done
exits 0 imports "with_shared$exe"
says "$shared"

sed -n 's/^KILN_API [^(]*\(kiln_[a-z_]*\)(.*/\1/p' kiln.h | sort >declared
exits 0 grep -x kiln_launch declared
exits 0 diff declared <(exports "$shared" | sort)
[[ -z $(exports "with_static$exe") ]] || fail "a program exports the static library"
