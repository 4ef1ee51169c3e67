#!/usr/bin/env bash
# Packs of existing files for a GPU: what they hold, that they are the same anywhere, and when they are built again.
# shellcheck source=tests/build/project.sh
source "$KILN_SOURCE_DIR/tests/build/project.sh"

# ---- The example ----

cp -r "$KILN_SOURCE_DIR/examples/existing" example
exits 0 kilnc example/existing.yaml --sm 80 --ptx
says "7 variants" "2 fatbins"
exits 0 kiln explain dist/existing.kiln 'saxpy n=1000' --sm 120
says saxpy__existing__general
exits 0 cat dist/existing.build/sm_80.from.squares_cu.ptx
says fma.rn.f32 # as in its owner's build

exits 1 kilnc example/existing.yaml --sm host
says "the emulator cannot run PTX" saxpy.ptx
sed -i '/op: saxpy/d' example/existing.yaml
exits 0 kilnc example/existing.yaml --sm host
exits 1 kiln verify --emulate --quick dist/existing.kiln 'sum_squares n=1000'
says 'checked: nothing is written outside the outputs' 'not checked: the values' --with-reference
exits 0 kilnc example/existing.yaml --sm host --with-reference
exits 0 kiln verify --emulate --quick dist/existing.kiln 'sum_squares n=1000' 'sum_squares dtype=f64 n=300'

# ---- A whole program: 31 variants share its kernels, and those that none launches are left out ----

cp -r "$KILN_SOURCE_DIR"/tests/existing/wild{,.yaml} .
exits 0 kilnc wild.yaml --sm 80
says "35 variants" "2 fatbins"
omits warning
exits 0 cat dist/wild.build/sm_80.from.legacy_cu.log
omits never_launched
[[ $(grep -c 'Compiling entry' <<<"$output") == 6 ]] || fail "each of six kernels should be compiled once"

sed -i 's/1\.\.30/1..40/' wild.yaml
exits 0 kilnc wild.yaml --sm 80
omits Compiling

# ---- Only hidden kernels, CUB, an include by macro, a BOM and CRLF ----

odd="it's \$HOME; é"
mkdir -p plain/ops plain/shared
printf '\xef\xbb\xbf' >"plain/ops/my sum.cu"
sed 's/$/\r/' >>"plain/ops/my sum.cu" <<'END'
#include <cassert>
#include <cub/warp/warp_reduce.cuh>
#define SETTINGS "../shared/settings.h"
#include SETTINGS
namespace {
__global__ void add(float *sum) {
    assert(blockDim.x == 32);
    __shared__ cub::WarpReduce<float>::TempStorage storage;
    *sum = cub::WarpReduce<float>(storage).Sum(TERM);
}
}
END
echo '#define TERM 1' >plain/shared/settings.h
cat >plain/ops/sum.h <<'END'
namespace sum {
Out y{f32, {1}};
KILN_FROM("my sum.cu") __global__ void add(float *y);
auto recipe() { launch(add, 1, 32); }
}
END
echo '{templates: [ops], kernels: [{op: sum}]}' >plain/app.yaml
cp -r plain "elsewhere é"
exits 0 kilnc plain/app.yaml --sm 80 -o first
exits 0 kilnc "elsewhere é/app.yaml" --sm 80 -o "elsewhere é/out"
cmp first/app.kiln "elsewhere é/out/app.kiln"

mv plain "$odd"
echo '#define TERM 2' >"$odd/shared/settings.h"
touch -d 2001-01-01 "$odd/shared/settings.h"
exits 0 kilnc "$odd/app.yaml" --sm 80 -o first
! cmp -s first/app.kiln "elsewhere é/out/app.kiln" || fail "the header's change did not reach the pack"

# ---- nvcc's PTX, found by C++ names; and an existing kernel as one more template of an op ----

mkdir compiled
"$KILN_NVCC" -ptx -arch=compute_75 wild/legacy.cu -o compiled/legacy.ptx
sed 's/"legacy.cu"/"legacy.ptx"/; /^namespace negate/,/^}/d' wild/ops.h >compiled/ops.h
cat >compiled/brief.cu <<'END'
namespace chain::brief {
constexpr int priority = 1;
KILN_FROM("legacy.ptx", "never_launched") __global__ void clear(float *y);
auto recipe() { require(n == 1); launch(clear, 1, 1); }
}
END
echo '{templates: [compiled], kernels: [{op: chain, n: [1, 2], general: false}]}' >compiled.yaml
exits 0 kilnc compiled.yaml --sm 80,90
says "2 fatbins"
exits 0 kiln list dist/compiled.kiln
says chain__brief__n_1 chain__existing__n_2

cp dist/compiled.kiln before.kiln
sed -i 's/bias = 7/bias = 8/' compiled/legacy.ptx
exits 0 kilnc compiled.yaml --sm 80,90
! cmp -s dist/compiled.kiln before.kiln || fail "the change to the PTX did not reach the pack"

echo '{templates: [compiled], kernels: [{op: width, dtype: f32}]}' >compiled.yaml
exits 1 kilnc compiled.yaml --sm 80
says "has 2 entries called 'old::maths::fill'" _ZN3old5maths4fillEPf _ZN3old5maths4fillEPd
