#!/usr/bin/env bash
# Op headers that disagree with their files, and files that cannot serve.
# shellcheck source=tests/build/project.sh
source "$KILN_SOURCE_DIR/tests/build/project.sh"

mkdir ops
echo '{templates: [ops], kernels: [{op: fill}]}' >app.yaml
echo '__global__ void set(float *data, int count, float value) { data[count] = value; }' >ops/set.cu
cat >ops/set.ptx <<'END'
// As Triton writes it. Not an .entry commented(), nor a .target sm_120
.version 8.0
.target sm_80
.address_size 64
.visible .entry set(.param .u64 .ptr .global .align 1 set_param_0, .param .u32 set_param_1, .param .f32 set_param_2)
.reqntid 128
{
    ret;
}
.visible .entry $other(.param .align 4 .b8 pair[8]) .maxntid 8, 4 { ret; }
END

# declares FILE PARAMETERS [LAUNCHES]: writes the op.
declares() {
    cat >ops/fill.h <<END
namespace fill {
Dim n;
Scalar value{f32}, wide{f64};
Out y{f32, {n}}, z{f64, {n}};
KILN_FROM($1) __global__ void set($2);
struct Pair { int n; float value; };
KILN_FROM("set.ptx", "\$other") __global__ void other(Pair pair);
auto recipe() { ${3:-launch(set, 1, 128);} }
}
END
}

# refused SM TEXT...
refused() {
    exits 1 kilnc app.yaml --sm "$1"
    says "${@:2}"
}

right='float *y, int n, float value'

# ---- Parameters ----

for file in set.cu set.ptx; do
    declares "\"$file\"" 'float *y, int n'
    refused 80 "ops/fill.h:5:" "parameters of 'set' is 2 here, but must be 3" "in 'ops/$file' the kernel takes (u64, u32, f32)"
    declares "\"$file\"" 'float *y, int64_t n, float value'
    refused 80 "ops/fill.h:5:" "parameter 2 of 'set', 'n', is declared with 8 bytes, but has 4"
done
declares '"set.ptx"' 'float *y, float value, int n'
refused 80 "parameter 2 of 'set', 'value', is declared as 'float', but is u32"
declares '"set.cu"' 'double *z, float value, int n'
refused 80 "ops/fill.h:5: error" "parameter 1 of set, z, is declared as double *, but has another type in set.cu" \
    "parameter 2 of set, value, is declared as float"
declares '"set.cu"' 'float *y, int n, double wide'
refused host "ops/fill.h:5:" "parameter 3 of set, wide, is declared as double"
declares '"set.cu"' 'float *y'
refused host "the number of parameters of set is 1 here, but not in set.cu"

# ---- Files and names ----

declares '"sett.cu"' "$right"
refused 80 "ops/fill.h:5:11: error: there is no file 'sett.cu'" "did you mean 'set.cu'?"
declares '"../app.yaml"' "$right"
refused 80 "takes a .cu, a .cuh or a .ptx file"
echo 'Not what its name says' >ops/empty.ptx
declares '"empty.ptx"' "$right"
refused 80 "'ops/empty.ptx' is not PTX"
declares '"set" ".cu"' "$right"
refused 80 "there is no file 'set'"
declares '"set.ptx", "commented"' "$right"
refused 80 "'ops/set.ptx' has no entry 'commented'; it has set and \$other"
declares '"set.cu", "sett"' "$right"
refused 80 "ops/fill.h:5: error" sett
declares '"set.cu"' "$right" 'launch(set, 1, 128); launch(other, 1, 32);'
refused 80 "must all come from one file" ops/set.cu ops/set.ptx
sed -i 's/^KILN_FROM("set.cu")/& static/' ops/fill.h
refused 80 "leave out 'static' here"

# ---- Blocks and constants ----

declares '"set.ptx"' "$right" 'launch(set, 1, 256);'
refused 80 "ops/fill.h:8:" "requires a block of {128, 1, 1}"
declares '"set.ptx"' "$right" 'launch(other, 1, 33);'
refused 80 "this block has 33 threads" "allows 32"

echo '__constant__ float table[4]; __global__ void set(float *data) { *data = table[threadIdx.x]; }' >ops/set.cu
declares '"set.cu"' 'float *y'
exits 0 kilnc app.yaml --sm 80
says "warning: 'set' reads the constant 'table' of 'ops/set.cu', which has no value but zeros"

# ---- Targets, and the compilers' own messages ----

echo 'int broken = undeclared;' >>ops/set.cu
refused 80 "ops/set.cu:2: error"

declares '"set.ptx"' "$right" 'launch(set, 1, 128); launch(other, 1, 32);'
refused 75 "no template serves 'fill' on sm_75" "'ops/set.ptx' has .target sm_80, which is newer than sm_75"
sed -i 's/^.target sm_80/.target sm_90a/' ops/set.ptx
refused 120 "has .target sm_90a, which serves no other architecture"
exits 0 kilnc app.yaml --sm 90
[[ -s dist/fatbin/app-sm_90.sm_90a.from.set_ptx.fatbin ]] || fail "sm_90 did not take the PTX for sm_90a"
sed -i 's/^    ret;/    rett;/' ops/set.ptx
refused 90 "ops/set.ptx:8: error"

# A file that is cut short anywhere is refused, by kilnc or by ptxas.
cp ops/set.ptx whole.ptx
for bytes in 92 150 215; do
    head -c "$bytes" whole.ptx >ops/set.ptx
    refused 90 error
done
