"""spills.py PACK...: fails if a tuned path spills registers.

That is any variant for a listed shape, but for the fallbacks that take under-aligned tensors.
"""

import json
import subprocess
import sys

spilling = [
    variant
    for pack in sys.argv[1:]
    for variant in json.loads(subprocess.check_output(["kiln", "list", "--json", pack]))["variants"]
    if variant["spill_bytes"] and variant["kind"] != "general" and "unaligned" not in variant["template"]
]
for variant in spilling:
    print(f"{variant['target']} {variant['variant']} spills {variant['spill_bytes']} bytes")
sys.exit(bool(spilling))
