#!/usr/bin/env bash
# Installs the Python package with pip, from the checkout's sdist, and tests what was installed.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

here=$KILN_SOURCE_DIR/tests/python
PATH=$KILN_SOURCE_DIR/.deps/test/bin:$PATH
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=1

mkdir checkout # a copy, since building leaves files in it
cp -r "$KILN_SOURCE_DIR"/{pyproject.toml,setup.py,LICENSE,docs,python,runtime,emulator} checkout
rm -rf checkout/python/*.egg-info # its list of files would make up for a faulty sdist
exits 0 env -C checkout python3 -c 'from setuptools import build_meta; build_meta.build_sdist("..")'
exits 0 python3 -m pip install --no-index --no-build-isolation --no-cache-dir --target site kiln-*.tar.gz
exits 0 ls site/kiln site/kiln-*.dist-info/licenses
says _native.abi3.so _native.pyi py.typed LICENSE
export PYTHONPATH=$scratch/site

exits 0 kilnc "$here/emulated.yaml" --sm host -o .
python3 "$here/test_calls.py" emulated.kiln
python3 "$here/test_inference.py" emulated.kiln

exits 0 kilnc "$here/recorded.yaml" --sm 90 -o .
LD_LIBRARY_PATH=$KILN_LIB_DIR/stand-in-with-streams python3 "$here/test_devices.py" recorded.kiln
