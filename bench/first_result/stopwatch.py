"""Times a peer inside its own process, and prints the report that measure.py reads."""

import json
import re
import time
from importlib import metadata
from pathlib import Path

# Nobody ships these: the driver, the C and C++ libraries, and Python's own modules.
SYSTEM_LIBRARY = re.compile(r"/lib(cuda|nvidia-[\w-]+|c|m|dl|rt|pthread|z|gcc_s|stdc\+\+)\.so|/lib-dynload/")


def mapped_libraries() -> set[Path]:
    paths = re.findall(r" (/.*\.so[.\d]*)$", Path("/proc/self/maps").read_text(), re.MULTILINE)
    return {Path(path) for path in paths if not SYSTEM_LIBRARY.search(path)}


def installed_files(package: str) -> list[Path]:
    paths = (Path(file.locate()) for file in metadata.files(package) or [])
    return [path for path in paths if path.is_file()]


class Stopwatch:
    """It starts when it is made, which leaves out the interpreter's start and the making of the input."""

    def __init__(self) -> None:
        self.moments = {"started": time.monotonic()}
        self.libraries_before: set[Path] = set()

    def context_is_ready(self) -> None:
        self.libraries_before = mapped_libraries()
        self.moments["context"] = time.monotonic()

    def stop(self) -> None:
        self.moments["finished"] = time.monotonic()

    def report(self, package: str, error: float) -> None:
        facts = {
            "error": error,
            "version": metadata.version(package),
            "mapped": {path.name: path.stat().st_size for path in mapped_libraries() - self.libraries_before},
            "installed": sum(path.stat().st_size for path in installed_files(package)),
        }
        print(json.dumps(self.moments | facts))
