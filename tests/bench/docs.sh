#!/usr/bin/env bash
# The tables and the chart in docs/ are those of the stored results.
[[ -e $KILN_SOURCE_DIR/bench/results/h100.csv ]] || exit 77
exec python3 -B "$KILN_SOURCE_DIR/bench/report.py" --check
