#!/usr/bin/env bash
# The GEMM ops on the emulator. Compiling takes most of the time, so all the checks share their packs.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"
# shellcheck source=../python/install.sh
source "$KILN_SOURCE_DIR/tests/python/install.sh"

here=$KILN_SOURCE_DIR/tests/gemm
exits 0 kilnc "$here/emulated.yaml" --sm host --with-reference -o .
exits 0 kilnc "$here/emulated_candidates.yaml" --sm host --max-candidates 5 -o .

# With two multiprocessors, small shapes take the tiles of large ones.
export KILN_EMULATOR=./emulated.host.so KILN_EMULATOR_MULTIPROCESSORS=2
python3 "$here/test_gemm_values.py" emulated.kiln --emulate

exits 0 kiln verify emulated.kiln --sweep --sweep-keys 2 --variant 'gemm_*' --multiprocessors 2
says 'same bits at m=' gemm_{fwd,dx,dw}::{tiled,unaligned}:

gemm_bits 1,7,33,129 emulated{,_candidates}.kiln <"$here/emulated.keys"
grep ^gemm_dw "$here/emulated.keys" | gemm_bits 2100 emulated.kiln # which it cuts into slices
key='gemm_fwd k=136 n=72 dtype=bf16 weight_layout=kn'
gemm_bits --repeats 2 7,16 emulated.kiln <<<"$key"

# It notices other bits, and a candidate that no key reaches.
exits 0 kilnc "$here/wrong/wrong.yaml" --sm host -o .
exits 1 gemm_bits 7 emulated.kiln wrong.kiln <<<"$key"
says 'dense, by gemm_fwd__backwards' 'words of output 0 differ'
exits 1 gemm_bits 1 emulated{,_candidates}.kiln <<<'gemm_fwd k=8 n=8 dtype=bf16'
says 'NOT RUN gemm_fwd__tiled'
