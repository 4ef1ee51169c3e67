#!/usr/bin/env bash
# on_gpu.sh FOLDER: checks existing kernels on a GPU, from the packs of the GPU bundle. It needs kiln and NumPy.
set -euo pipefail
here=$(dirname "$0")

kiln verify "$1/existing.kiln" 'sum_squares n='{1000,100000,77}' dtype='{f32,f64}
python3 -B "$here/saxpy.py" "$1/existing.kiln"
python3 -B "$here/results.py" "$1/existing_wild.kiln"
kiln bench "$1/existing.kiln" 'saxpy n=1000000'
