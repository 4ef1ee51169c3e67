"""Builds all that run.py needs into one folder. It needs the compiler, but no GPU and no PyTorch."""

import argparse
import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from layers import BadInput, Key, count_by_model, read_workload

BENCH = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Tools:
    folder: Path
    sm: str
    work: Path
    flags: tuple[str, ...] = ()

    def for_workload(self, name: str) -> "Tools":
        """One whose name ends like _sm80 measures that target's code, on any GPU that can run its PTX."""
        target = re.search(r"_sm(\d+)$", name)
        return replace(self, sm=target[1], flags=("--ptx",)) if target else self

    def compile(self, manifest: Path, pack: Path, *flags: str | Path) -> bool:
        """Whether the pack differs from that of the build before."""
        print(f"building {pack}", flush=True)
        built = self.work / pack.stem / f"{manifest.stem}.kiln"
        before = built.read_bytes() if built.exists() else None
        command = [self.folder / "kilnc", manifest, "--sm", self.sm, "-o", built.parent, *self.flags, *flags]
        subprocess.run(command, check=True)
        shutil.copy(built, pack)
        return built.read_bytes() != before

    def intermediates(self, manifest: Path, pack: Path) -> Path:
        return self.work / pack.stem / f"{manifest.stem}.build"

    def list_keys(self, pack: Path, kind: str) -> list[Key]:
        listing = subprocess.run([self.folder / "kiln", "list", "--json", pack], check=True, stdout=subprocess.PIPE)
        variants = json.loads(listing.stdout)["variants"]
        texts = (f"{variant['op']} {variant['serves']}" for variant in variants if variant["kind"] == kind)
        return [Key.parse(text) for text in dict.fromkeys(texts)]


def open_entry(key: Key) -> dict[str, str]:
    """The manifest entry that keeps a key's choices and leaves every dimension open."""
    fields = {
        name: "any" if value[0].isdigit() or value.startswith("any/") else value for name, value in key.fields.items()
    }
    return {"op": key.op, **fields}


def build_workload(tools: Tools, manifest: Path, tuning: Path, folder: Path) -> None:
    layers = read_workload(manifest.parent / "workloads" / f"{manifest.stem}.csv")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)

    untuned, tuned = folder / "untuned.kiln", folder / "tuned.kiln"
    has_changed = tools.compile(manifest, untuned)
    cases = {str(key): count_by_model(key, layers) for key in tools.list_keys(untuned, "specialised")}

    if tuning.exists():
        # From the untuned pack's files, kilnc compiles only the units that the tuning changes.
        start = tools.intermediates(manifest, tuned)
        if has_changed or not start.exists():
            shutil.rmtree(start, ignore_errors=True)
            shutil.copytree(tools.intermediates(manifest, untuned), start, symlinks=True)
        tools.compile(manifest, tuned, "--tuning", tuning)
    else:
        print(f"there is no {tuning}, so the tuned pack is the untuned one", flush=True)
        shutil.copy(untuned, tuned)

    if entries := [open_entry(key) for key in tools.list_keys(untuned, "general")]:
        open_manifest = tools.work / f"{manifest.stem}_general.yaml"
        open_manifest.write_text(json.dumps({"kernels": entries}, indent=1))
        tools.compile(open_manifest, folder / "general.kiln")

    # Last, since run.py takes it to mean that the folder is whole.
    (folder / "cases.json").write_text(json.dumps(cases, indent=1))


def build_wheel(folder: Path) -> None:
    for old in folder.glob("kiln*.whl"):
        old.unlink()
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, BENCH.parent], check=True)


def main() -> None:
    known = sorted(path.stem for path in BENCH.glob("*.yaml"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"by default all: {', '.join(known)}")
    parser.add_argument("--sm", required=True, help="the targets, as for kilnc")
    parser.add_argument("--packs", type=Path, required=True, metavar="DIR", help="the folder to fill")
    parser.add_argument("--tuning", type=Path, default=BENCH / "tuning/h100.yaml", metavar="FILE")
    parser.add_argument("--work", type=Path, default=BENCH.parent / "build/packs/bench", metavar="DIR")
    options = parser.parse_args()
    for name in set(options.workloads) - set(known):
        parser.error(f"there is no workload '{name}', only {', '.join(known)}")

    tools = Tools(BENCH.parent / "build/bin", options.sm, options.work)
    build_wheel(options.packs)
    shutil.copy(tools.folder / "kiln", options.packs)
    for name in options.workloads or known:
        build_workload(tools.for_workload(name), BENCH / f"{name}.yaml", options.tuning, options.packs / name)


if __name__ == "__main__":
    try:
        main()
    except (BadInput, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"packs.py: {error}")
