#!/usr/bin/env bash
# On each kind of GPU, some variant takes every valid norm key, with a fallback for any address; invalid keys are refused.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

cat >norms.yaml <<'END'
kernels:
  - {op: [instance_norm_fwd, instance_norm_bwd], dtype: bf16, layout: [nchw, nhwc]}
  - {op: [batch_norm_train, batch_norm_infer, batch_norm_bwd], dtype: bf16, layout: [nchw, nhwc]}
END
exits 0 kilnc norms.yaml --sm 75,80,90 -o .
says 'no spills'

for key in {instance_norm_{fwd,bwd},batch_norm_{train,infer,bwd}}" dtype=bf16 layout="{nchw,nhwc}; do
    for shape in 'n=0 c=1 spatial=1' 'n=1 c=3 spatial=49' 'n=2 c=64 spatial=4097' 'n=2 c=64 spatial=20000' \
        'n=1 c=8 spatial=5000000000' 'n=5000000000 c=8 spatial=1' 'n=1 c=5000000000 spatial=2'; do
        for sm in 75 86 90; do
            exits 0 kiln explain norms.kiln "$key $shape" --sm $sm --json
            output=${output%%\"others\"*}
            says unaligned__
        done
    done
done

echo 'kernels: [{op: batch_norm_train, layout: nhwc, c: 255, n: &any {max: 1000000000}, spatial: *any, general: false}]' >wide.yaml
exits 0 kilnc wide.yaml --sm 90 -o .

refuses() {
    exits 1 kiln explain norms.kiln "instance_norm_fwd n=1 $1" --sm 90
    says "$2"
}
refuses 'c=0 spatial=5' 'c=0 must be at least 1'
refuses 'c=1 spatial=0' 'spatial=0 must be at least 1'
refuses 'c=1 spatial=1 dtype=bf16 param_dtype=f16' 'param_dtype=f16 must be dtype=bf16'
refuses 'c=1 spatial=1 stat_dtype=f64' 'stat_dtype=f64 must be dtype=f32'

# A block for each of many tiny instances would be mostly idle.
exits 0 kiln explain norms.kiln 'instance_norm_fwd dtype=bf16 layout=nhwc n=65536 c=1 spatial=1' --sm 90 --json
output=${output%%\"others\"*}
omits woven
