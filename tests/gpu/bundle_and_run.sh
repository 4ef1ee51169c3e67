#!/usr/bin/env bash
# CTest's way into run.sh. The bundle takes minutes to build, so run.sh is first asked whether there is a GPU.
set -euo pipefail

cd "$KILN_SOURCE_DIR"
tests/gpu/run.sh --probe
make gpu-bundle SM="$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | sort -u | xargs)"
build/gpu-bundle/run.sh
