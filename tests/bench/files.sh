#!/usr/bin/env bash
# The parts of bench/ that need no GPU. Those that need PyTorch are skipped without it.
PYTHONPATH=$KILN_SOURCE_DIR/bench exec python3 -B -m unittest discover -s "$KILN_SOURCE_DIR/tests/bench"
