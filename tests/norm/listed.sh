#!/usr/bin/env bash
# Listed shapes give the reference's results, with the variants and launches that an A100 would get.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

exits 0 kilnc "$KILN_SOURCE_DIR/tests/norm/listed.yaml" --sm host --with-reference -o .
exits 0 kiln verify listed.kiln --sweep --emulate --multiprocessors 4 --sweep-keys 8

# The same variants, grids, blocks and workspace.
echo 'kernels: [{op: instance_norm_fwd, layout: nhwc}]' >both.yaml
exits 0 kilnc both.yaml --sm 80,host -o .
plan() { kiln explain both.kiln "instance_norm_fwd layout=nhwc $1" --sm "$2" | grep -oE '\w+__\w+|(grid|block|workspace) +[0-9]+' | head -n 7; }
for shape in 'n=2 c=64 spatial=49' 'n=1 c=64 spatial=1000000' 'n=3 c=3 spatial=70000'; do
    exits 0 plan "$shape" 80
    says grid
    [[ $output == "$(plan "$shape" host)" ]] || fail "the emulator's plan for $shape is not an A100's"
done
