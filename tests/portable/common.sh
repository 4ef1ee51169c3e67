# shellcheck shell=bash
# Sourced by this folder's tests.
# shellcheck source=tests/check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"
strict=(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Werror)

# need VARIABLE PROGRAM...: sets the variable to the first of them that is installed, or skips the test.
need() {
    local variable=$1 program
    shift
    for program; do
        if command -v "$program" >/dev/null; then
            printf -v "$variable" %s "$program"
            return
        fi
    done
    echo "skipped: $1 is not installed"
    exit 77
}

# need_compiler PLATFORM: sets $cc, and $tools to the prefix of its nm, ar and objdump.
cc='' tools=''
need_compiler() {
    case $1 in
    gcc) need cc gcc ;;
    clang) need cc clang ;;
    aarch64) need cc aarch64-{,conda-}linux-gnu-gcc ;;
    windows) need cc x86_64-w64-mingw32-gcc ;;
    esac
    [[ $cc != *-gcc ]] || tools=${cc%gcc}
}

# The emitted kiln.c compiles with no flags, and with the strict ones in two dialects, and keeps to its own names.
check_emitted_source() {
    exits 0 "$cc" -c kiln.c
    "${tools}nm" --extern-only --defined-only kiln.o | awk '{ print $3 }' >global
    exits 0 grep -x kiln_graph_record global
    exits 1 grep -Ev '^(kiln_|\.refptr\.)' global # Windows' linker merges the latter, which no program can name
    exits 0 "$cc" -std=c11 "${strict[@]}" -fsyntax-only kiln.c
    exits 0 "$cc" -std=gnu17 "${strict[@]}" -fsyntax-only kiln.c
}

# build_pack SM: sums.kiln, with one shape of the column_sum example.
build_pack() {
    mkdir ops
    cp "$KILN_SOURCE_DIR"/examples/column_sum/{column_sum.h,split.cu} ops
    printf '%s\n' 'templates: [ops]' 'kernels: [{op: column_sum, m: 5, n: 64, general: false}]' >sums.yaml
    exits 0 kilnc sums.yaml -o . --sm "$@"
}
