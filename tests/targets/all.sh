#!/usr/bin/env bash
# all.sh BIN FOLDER: for every GPU that nvcc has, builds one variant of each template and the default manifest; for
# sm_90, the tuned workloads too. It fails if one does not build, or if a tuned path spills registers.
set -euo pipefail
# shellcheck source=manifests.sh
source "$(dirname "$0")/manifests.sh"
PATH=$1:$PATH
folder=$2 root=$targets/../..

packs=()
build() {
    kilnc "$2" --sm "$1" -o "$folder/$1" "${@:3}"
    packs+=("$folder/$1/$(basename "$2" .yaml).kiln")
}

for sm in $("${KILN_NVCC:-nvcc}" --list-gpu-code | sed 's/^sm_//' | sort -n); do
    ((sm >= 75)) || continue
    build "$sm" "$(manifest_for "$sm")"
    build "$sm" "$root/kernels.yaml"
done
for workload in "$root"/bench/*.yaml; do
    build 90 "$workload" --tuning "$root/bench/tuning/h100.yaml"
done
build 90 "$root/examples/resnet/resnet.yaml"

python3 "$targets/spills.py" "${packs[@]}"
echo "${#packs[@]} packs, with no spill in a tuned path"
