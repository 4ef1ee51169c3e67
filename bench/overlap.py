"""Kiln with no overlap between its launches. Only `kiln bench` can turn that off, so that command does the timing."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path


def time_serially(kiln: Path, pack: Path, keys: Iterable[str]) -> dict[str, float]:
    """The microseconds of each key that could be timed, by its canonical spelling. The others are reported."""
    try:
        finished = subprocess.run([kiln, "bench", "--serial", "--json", pack, *keys], stdout=subprocess.PIPE)
        results = json.loads(finished.stdout)["results"]
    except (OSError, json.JSONDecodeError) as error:
        print(f"  `kiln bench --serial` gave no times: {error}", flush=True)
        return {}
    for result in results:
        if "failure" in result:
            print(f"  {result['key']} has no serial time: {result['failure']}", flush=True)
    return {result["key"]: result["microseconds"] for result in results if "microseconds" in result}
