#!/usr/bin/env bash
# The examples build and say what they should. Their results are checked on the GPU, by tests/gpu/run.sh.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

exits 0 kilnc "$KILN_SOURCE_DIR/examples/column_sum/column_sum.yaml" --sm 80 --with-reference -o .
exits 0 kiln explain column_sum.kiln 'column_sum m=5000 n=64' --sm 86
says column_sum__split__m_5000__n_64 add_rows add_slices

exits 1 example-normalise missing.kiln
says missing.kiln

# The stand-in driver runs no kernel, so the example's check must fail.
echo 'kernels: [{op: instance_norm_fwd, spatial: 784, general: false}]' >norm.yaml
exits 0 kilnc norm.yaml --sm 80,90 -o .
LD_LIBRARY_PATH=$KILN_LIB_DIR/stand-in exits 1 example-normalise norm.kiln
says spatial_784 WRONG
