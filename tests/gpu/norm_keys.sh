#!/usr/bin/env bash
# norm_keys.sh all|few: keys for a pack of norms.yaml. `few` reaches every path, and is small enough for the sanitizers.
set -euo pipefail

# keys TYPES SHAPE...: the ops in $ops, in both layouts, of each "n c spatial".
keys() {
    local op dtype layout shape n c spatial
    for op in $ops; do
        for dtype in $1; do
            for layout in nchw nhwc; do
                for shape in "${@:2}"; do
                    read -r n c spatial <<<"$shape"
                    echo "$op dtype=$dtype layout=$layout n=$n c=$c spatial=$spatial"
                done
            done
        done
    done
}

batch_norm="batch_norm_train batch_norm_infer batch_norm_bwd"
ops=$batch_norm keys "bf16 f32" "0 8 5" "1 1 1" "3001 3 1" "64 1001 1" "40 24 3" "300 5 9" "32 16 49" "9 3 1001" "8 3 2501" \
    "4 72 196" "2 8 40001"

ops="instance_norm_fwd instance_norm_bwd"
keys "bf16 f32" "3 24 "{1,7,49,196,784,3136} "3 "{1,6,40}" 1001" "3 6 90001" "0 8 5" "2 3 33" "1 8 20011" "1 8 600001"
[[ $1 == all ]] || exit 0

keys "bf16 f32" "3 "{1,40}" 90001"
keys "f16 bf16 f32 f64" {1,5}" "{1,3,72}" "{1,7,49,196,784,3136} # listed planes
keys "f16 bf16 f32 f64" "2 "{5,16}" "{2,15,16,17,255,256,257,1023,2049,8191,8193,65537,300007} # never listed
keys "f16 f64" "70000 1 2" "70000 8 1" "1 70000 3" "300 136 50" "1 1 30000001" "5 8 2000003" "2 200 100003"

ops=$batch_norm
keys "f16 bf16 f32 f64" {2,33,700}" "{1,3,30,64,200}" "{1,2,9,49,64,289}
keys "f16 bf16 f32 f64" "1000000 "{1,3,16,100}" 1" "1000001 3 1" "65536 1 1" "2 70001 1" "32 3 50176" "5 8 200003"
keys "bf16 f32" "32 30 729" "512 40 9" "100000 300 1" # listed
for op in $batch_norm; do
    for shape in "n=2 c=64 spatial=3136" "n=33 c=3 spatial=49" "n=4000 c=5 spatial=7" "n=0 c=2 spatial=3"; do
        echo "$op mode=per_activation $shape"
        echo "$op mode=per_activation dtype=f16 layout=nhwc $shape"
    done
done

for shape in "n=2 c=16 spatial=1000" "n=1 c=8 spatial=700001"; do
    for options in act={relu,relu6,leaky_relu,silu,gelu} "dtype=f64 layout=nhwc act="{silu,gelu} \
        "dtype=f16 layout=nhwc act=relu param_dtype=f16 stat_dtype=f16" "dtype=bf16 param_dtype=bf16 stat_dtype=bf16"; do
        echo "instance_norm_fwd $options $shape"
    done
    for options in act={relu,gelu} "dtype=f16 layout=nhwc act=relu param_dtype=f16 stat_dtype=f16"; do
        echo batch_norm_train "$options $shape"
        echo batch_norm_infer "$options $shape"
    done
    echo "instance_norm_bwd dtype=bf16 param_dtype=bf16 $shape"
done
