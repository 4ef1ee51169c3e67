"""summarise.py WORKLOAD.csv BENCH.json: each model's count-weighted time over that of a plain copy, as a table.

BENCH.json is what `kiln bench --json` printed for a pack of the workload's rows.
"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path

Case = tuple[str, str, str]  # op, layout, dtype


def main(workload: Path, results: Path) -> None:
    layers = list(csv.DictReader(workload.read_text().splitlines()))
    ours: dict[Case, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    copies: dict[Case, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    report = json.loads(results.read_text())
    for row in report["results"]:
        op, *pairs = row["key"].split()
        fields = dict(pair.split("=") for pair in pairs)
        case = (op, fields.get("layout", "nchw"), fields.get("dtype", "f32"))
        for layer in layers:
            if all(fields[name] == value for name, value in layer.items() if name not in ("model", "count")):
                ours[case][layer["model"]] += int(layer["count"]) * row["microseconds"]
                copies[case][layer["model"]] += int(layer["count"]) * row["copy_microseconds"]

    models = list(dict.fromkeys(layer["model"] for layer in layers))
    print("| op | layout | dtype |", " | ".join(models), "|")
    print("|---" * (3 + len(models)) + "|")
    for case in sorted(ours):
        cells = [f"{ours[case][model] / copies[case][model]:.2f}" for model in models]
        print("|", " | ".join([*case, *cells]), "|")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
