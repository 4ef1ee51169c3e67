#!/usr/bin/env bash
# The summary names each kernel that spills registers, once.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

mkdir greedy
echo 'namespace greedy { Dim n; InOut y{f32, {n}}; }' >greedy/greedy.h
cat >greedy/plain.cu <<'END'
namespace greedy::plain {
__global__ void __launch_bounds__(1024, 2) hoard(float *y) {
    float held[64];
#pragma unroll
    for (int i = 0; i < 64; i++)
        held[i] = y[i * 1024 + threadIdx.x];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 64; i++)
        y[i * 1024 + threadIdx.x] = held[63 - i];
}
auto recipe() {
    launch(hoard, 1, 1024);
    launch(hoard, 1, 1024);
}
}
END
echo '{templates: [greedy], kernels: [{op: greedy}]}' >app.yaml
exits 0 kilnc app.yaml --sm 80 -o .
says 'register spills in 1 kernel:' 'greedy__plain__general hoard: '

# The check of the built-in templates objects only where the shape is listed.
exits 0 python3 "$KILN_SOURCE_DIR/tests/targets/spills.py" app.kiln
echo '{templates: [greedy], kernels: [{op: greedy, n: 65536}]}' >app.yaml
exits 0 kilnc app.yaml --sm 80 -o .
exits 1 python3 "$KILN_SOURCE_DIR/tests/targets/spills.py" app.kiln
says 'greedy__plain__n_65536 spills'
