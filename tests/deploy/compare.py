"""Holds loader.py, on what `kiln extract` writes, against `kiln run`. It needs kiln on the PATH, and no NumPy.

    python3 compare.py PACK KEY [SCALAR=VALUE...] [options of kiln extract]

On a GPU, both must give the same bytes. With MACHINE_GPUS set, the driver is that of machine.c, and both must ask it
for the same launches. Each tensor then has just the alignment that the description demands, and any less must matter.
"""

import json
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

LOADER = [sys.executable, "-BS", str(Path(__file__).with_name("loader.py"))]


def element_bytes(tensor):
    return int(re.sub(r"\D", "", tensor["type"])) // 8


def random_content(tensor):
    count = tensor["bytes"] // element_bytes(tensor)
    if "f" not in tensor["type"]:
        return random.randbytes(tensor["bytes"])
    form = dict(f16="e", bf16="f", f32="f", f64="d")[tensor["type"]]
    content = struct.pack(f"<{count}{form}", *(random.uniform(-1, 1) for _ in range(count)))
    return memoryview(content).cast("H")[1::2].tobytes() if tensor["type"] == "bf16" else content


def list_kernels(pack):
    """The driver knows each parameter's size from the machine code. Here it comes from the PTX that kilnc left."""
    ptx = "".join(path.read_text() for path in pack.with_suffix(".build").glob("*.ptx"))
    for symbol, parameters in re.findall(r"\.entry (\w+)\(([^)]*)\)", ptx):
        sizes = re.findall(r"\.[bfsu](\d+) .*?_param_\d+(?:\[(\d+)\])?", parameters)
        yield " ".join([symbol, *(str(int(bits) // 8 * int(count or 1)) for bits, count in sizes)]) + "\n"


class Call:
    def __init__(self, folder, tensors, scalars):
        self.folder, self.tensors, self.words = folder, tensors, list(scalars)
        self.outputs = [tensor["name"] for tensor in tensors if tensor["role"] != "in"]
        for tensor in tensors:
            path = folder / f"{tensor['name']}.bin"
            if tensor["role"] != "out":
                path.write_bytes(random_content(tensor))
                self.words.append(f"{tensor['name']}={path}")
            if tensor["role"] != "in":
                self.words += ["--out", f"{tensor['name']}={folder}/out_{tensor['name']}.bin"]

    def results(self, program):
        subprocess.run([*program, *self.words], check=True)
        paths = {name: self.folder / f"out_{name}.bin" for name in self.outputs}
        results = {name: path.read_bytes() for name, path in paths.items()}
        for path in paths.values():
            path.unlink()
        return results

    def launches(self, program, halved=None):
        """The hashes of the fatbins that were loaded; and the launches, or why there were none."""
        log = self.folder / "log"
        log.write_text("")
        shifts = " ".join(str(tensor["alignment"] // (2 if tensor is halved else 1)) for tensor in self.tensors)
        settings = dict(MACHINE_LOG=str(log), MACHINE_KERNELS=str(self.folder / "kernels"), MACHINE_SHIFTS=shifts)
        ran = subprocess.run([*program, *self.words], env=os.environ | settings, capture_output=True, text=True)
        assert halved or ran.returncode == 0, ran.stderr
        return set(re.findall("fatbin .*", log.read_text())), ran.stderr or re.sub("fatbin .*\n", "", log.read_text())


def compare_results(call, kiln, loader):
    expected = call.results(kiln)
    assert all(any(content) for content in expected.values()), "an output is all zeros, which proves nothing"
    assert call.results(loader) == expected, "the loader's bytes are not those of kiln run"
    print("the same bytes:", ", ".join(f"{len(content)} of {name}" for name, content in expected.items()))


def compare_launches(call, kiln, loader):
    fatbins, expected = call.launches(kiln)
    fatbin, launches = call.launches(loader)
    assert launches == expected, f"libkiln:\n{expected}\nthe loader:\n{launches}"
    assert len(fatbin) == 1 and fatbin <= fatbins, "the loader's fatbin is not one of libkiln's"
    print(launches, end="")
    return launches


def main(pack, key, *words):
    random.seed(1)
    scalars = [word for before, word in zip(("", *words), words, strict=False) if "=" in word and before[:1] != "-"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        extract = ["kiln", "extract", pack, key, "-o", name, "--json", *(word for word in words if word not in scalars)]
        description = json.loads(subprocess.check_output(extract))
        print(description["variant"], "with", len(description["tensor_maps"]), "tensor maps")
        programs = ["kiln", "run", pack, key], [*LOADER, name]
        (folder / "kernels").write_text("".join(list_kernels(Path(pack))))

        least, most = (
            [argument for argument in description["arguments"] if argument.get("passed") in kinds]
            for kinds in (["always"], ["always", "either"])
        )
        for tensors in [least, most] if least != most else [most]:
            call = Call(folder, tensors, scalars)
            launches = (compare_launches if "MACHINE_GPUS" in os.environ else compare_results)(call, *programs)
        for tensor in most if launches else []:
            if tensor["alignment"] > element_bytes(tensor):
                assert call.launches(programs[0], tensor)[1] != launches, f"{tensor['name']} needs less alignment"


if __name__ == "__main__":
    main(*sys.argv[1:])
