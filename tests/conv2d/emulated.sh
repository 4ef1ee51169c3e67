#!/usr/bin/env bash
# The convolution ops on the emulator. Compiling takes most of the time, so all the checks share one pack.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"
# shellcheck source=../python/install.sh
source "$KILN_SOURCE_DIR/tests/python/install.sh"

here=$KILN_SOURCE_DIR/tests/conv2d
exits 0 kilnc "$here/emulated.yaml" --sm host --with-reference -o .

# With two multiprocessors, small shapes take the tiles of large ones.
export KILN_EMULATOR=./emulated.host.so KILN_EMULATOR_MULTIPROCESSORS=2
python3 "$here/test_conv2d_values.py" emulated.kiln --emulate

# Each variant alone, also those that lookup would seldom pick, in an order of threads and in its reverse.
exits 0 kiln verify emulated.kiln --specialised --quick --multiprocessors 2
exits 0 kiln verify emulated.kiln --sweep --sweep-keys 2 --budget 32768 --quick --variant '*__general' --multiprocessors 2
says conv2d_{fwd,dgrad,wgrad}::plain:
