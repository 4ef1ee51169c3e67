"""The Python package's extension, with libkiln compiled in. The rest is in pyproject.toml."""

from glob import glob

from setuptools import Extension, setup

runtime = set(glob("runtime/*.c")) - {"runtime/targets.c", "runtime/writer.c"}

native = Extension(
    "kiln._native",
    sources=sorted([*glob("python/native/*.c"), *runtime]),
    depends=sorted([*glob("python/native/*.h"), *glob("runtime/*.h"), "emulator/control.h", "emulator/regions.h"]),
    include_dirs=["runtime"],
    define_macros=[("_DEFAULT_SOURCE", None)],
    extra_compile_args=["-std=c11", "-O2", "-g0", "-fvisibility=hidden"],
    libraries=["dl", "pthread"],
    py_limited_api=True,
)

setup(
    ext_modules=[native],
    options={"build": {"build_base": "build/pip"}, "bdist_wheel": {"py_limited_api": "cp310"}},  # build/ is CMake's
)
