#!/usr/bin/env bash
# The parts of bench/ that need neither PyTorch nor a GPU.
PYTHONPATH=$KILN_SOURCE_DIR/bench exec python3 -B -m unittest discover -s "$KILN_SOURCE_DIR/tests/bench"
