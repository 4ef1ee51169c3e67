#!/usr/bin/env bash
# build-rules/setup.sh, on a pretended machine that lacks Ninja and whose nvcc is too old. The installers only log.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

mkdir -p checkout/build-rules bin
cp "$KILN_SOURCE_DIR/build-rules/setup.sh" checkout/build-rules
for program in bash dirname env true; do ln -s "$(type -P $program)" bin; done

pretend() {
    printf '#!/usr/bin/env bash\n%s\n' "${2:-echo \"$1 \$*\" >>\"$scratch/log\"}" >"bin/$1"
    chmod +x "bin/$1"
}
setup() {
    : >log
    env PATH="$scratch/bin" "$@" checkout/build-rules/setup.sh build
}

for program in gcc g++ cmake; do pretend $program; done
pretend nvcc 'echo release 11.8'

exits 1 setup SETUP=1
says 'neither apt' 'sudo apt-get install ninja-build' 'pip install --target'

pretend micromamba
exits 0 setup SETUP=1
exits 0 cat log
says "-p $scratch/checkout/.deps/env" ninja "-p $scratch/checkout/.deps/cuda" cuda-nvcc

pretend apt-get
pretend sudo 'shift; "$@"'
exits 0 setup SETUP=1
says 'setup: ' ninja-build
exits 0 cat log
says 'apt-get install' ninja-build
omits .deps/env

exits 1 setup SETUP=0
says 'nothing is installed' 'sudo apt-get install ninja-build'
exits 1 test -s log

pretend apt-get 'exit 100'
exits 1 setup SETUP=1
says 'apt failed' 'sudo apt-get install ninja-build'
