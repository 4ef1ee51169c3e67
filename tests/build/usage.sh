#!/usr/bin/env bash
# Builds that must be refused.
# shellcheck source=tests/build/project.sh
source "$KILN_SOURCE_DIR/tests/build/project.sh"
make_project .

# refused STATUS MESSAGE ARGUMENT...
refused() {
    exits "$1" kilnc "${@:3}"
    says "$2"
}

exits 0 kilnc --help
says --with-reference --candidates --max-variants
exits 0 kilnc --version
says "kilnc "

refused 2 "no manifest"
refused 2 "no target" app.yaml
refused 2 "no target" app.yaml --sm ,
refused 2 "--sm needs a value" app.yaml --sm --ptx
refused 2 "-o needs a value" app.yaml --sm 80 -o
refused 2 "--sm 80,90" app.yaml --sm 80 90
refused 2 "did you mean '--with-reference'" app.yaml --sm 80 --with-refrence
refused 2 "--ptx takes no value" app.yaml --sm 80 --ptx=no
refused 2 "not '0'" app.yaml --sm 80 -j0
refused 2 "not '-3'" app.yaml --sm 80 --max-variants=-3
refused 2 "not '0'" app.yaml --sm 80 --max-candidates 0
refused 2 "'ampere' is not a target" app.yaml --sm ampere
refused 2 "start at sm_75" app.yaml --sm 70
refused 2 "cannot compile for sm_80a; it has sm_75, sm_80" app.yaml --sm "90 80a"
refused 2 "--tuning needs a value" app.yaml --sm 80 --tuning

refused 1 "absent.yaml" absent.yaml --sm 80
refused 1 "--nvcc names './absent'" app.yaml --sm 80 --nvcc ./absent
printf '#!/bin/sh\necho "Cuda compilation tools, release 12.3, V12.3.1"\n' >old-nvcc
chmod +x old-nvcc
KILN_NVCC=./old-nvcc refused 1 "CUDA 12.3, and Kiln needs 12.4" app.yaml --sm 80
KILN_TEMPLATES=headers refused 1 "templates are not in 'headers'" app.yaml --sm 80

refused 1 "more than 5 variants" app.yaml --sm 80,90 --max-variants 5

# shellcheck disable=SC2016
{ cat app.yaml && echo 'nvcc_flags: ["-Xcompiler=$HOME"]'; } >expands.yaml
refused 1 "expands.yaml:5:14: error: nvcc would let a shell expand" expands.yaml --sm 80

cp -r "$KILN_SOURCE_DIR/tests/build/ladder" .
printf 'templates: [ladder]\nkernels:\n  - {op: ladder, trial: unserved, n: 5}\n' >unserved.yaml
refused 1 "unserved.yaml:3:5: error: no template serves 'ladder trial=unserved n=5' on sm_80" unserved.yaml --sm 80
says "hopper: it is architecture-specific" "quick: it is for another trial" "fallback: n=5 is not to its taste"
[[ ! -e dist ]] || fail "a refused build left files behind"

mkdir long
cat >long/long.h <<'END'
namespace lengthy { Dim n; Out y{f32, {n}}; }
END
{
    echo 'namespace lengthy::chain { __global__ void work() {} auto recipe() { int64_t step0 = n;'
    for i in {1..230}; do echo "auto step$i = step$((i - 1)) ^ $i;"; done
    echo 'launch(work, step230, 1); } }'
} >long/chain.cu
printf 'templates: [long]\nkernels: [{op: lengthy}]\n' >long.yaml
refused 1 "long/chain.cu:1:11: error: the expressions of lengthy__chain__general have more than" long.yaml --sm 80

sed -i 's/launch(apply, n, 32)/launch(apply, n, 32, shared(target.shared_per_block))/' blend/direct.cu
refused 1 "direct.cu:24:17: error: apply has 128 bytes of static and 166912 of dynamic shared memory" app.yaml --sm 80

refused 1 "not kilnc's" app.yaml --sm 80 --work headers
[[ -f headers/blend_bias.h ]] || fail "a file of the user's was swept away"
refused 1 "cannot be within" app.yaml --sm 80 --work work -o work/out
