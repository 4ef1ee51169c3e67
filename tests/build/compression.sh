#!/usr/bin/env bash
# --compress: how the fatbins are packed, and the drivers that the pack then asks for. nvcc is wrapped to claim another
# release, and fatbinary to lack the modes as those before CUDA 12.8 do.
# shellcheck source=tests/build/project.sh
source "$KILN_SOURCE_DIR/tests/build/project.sh"
make_project .

export REAL_NVCC=$KILN_NVCC KILN_NVCC=$PWD/tools/nvcc RELEASE=12.8
mkdir tools
cat >tools/nvcc <<'END'
#!/usr/bin/env bash
[[ $1 != --version ]] || exec echo "release $RELEASE"
exec "$REAL_NVCC" "$@"
END
cat >tools/fatbinary <<'END'
#!/usr/bin/env bash
[[ $RELEASE != 12.4 || $1 != --help ]] || exit 0
[[ $RELEASE != 12.4 || $* != *--compress-mode* ]] || exit 1
exec "${REAL_NVCC%/*}/fatbinary" "$@"
END
chmod +x tools/*

# The flags of a fatbin's first entry have 0x2000 for LZ4 and 0x8000 for Zstandard.
packing() {
    case $(($(od -An -j56 -N4 -tu4 dist/fatbin/app-sm_80.blend.fatbin) & 0xa000)) in
    0) echo plain ;;
    8192) echo lz4 ;;
    32768) echo zstd ;;
    esac
}

# gives PACKING DRIVER ARGUMENT...
gives() {
    exits 0 kilnc app.yaml --sm 80 "${@:3}"
    [[ $(packing) == "$1" ]] || fail "the fatbin is $(packing), not $1"
    exits 0 kiln list dist/app.kiln --json
    says "\"minimum_driver\": $2"
}

if [[ $("${REAL_NVCC%/*}/fatbinary" --help) == *--compress-mode* ]]; then
    gives zstd 12040
    cp dist/app.kiln default.kiln
    gives lz4 12000 --compress speed
    gives zstd 12040 --compress balance
    gives plain 12000 --compress none
    gives zstd 12040 --compress size
    cmp dist/app.kiln default.kiln
    RELEASE=13.0 gives plain 13000 --compress none
fi
RELEASE=12.4 gives plain 12000 --compress none
RELEASE=12.4 exits 0 kilnc app.yaml --sm 80
exits 0 kiln list dist/app.kiln --json
says '"minimum_driver": 12000'

exits 2 kilnc app.yaml --sm 80 --compress best
says "--compress takes none, speed, balance or size, not 'best'"
