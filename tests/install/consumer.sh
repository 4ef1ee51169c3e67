# shellcheck shell=bash disable=SC2034
# Sourced by the tests of an installed Kiln, whose arguments are nvcc, onnx.proto and the folder that packages.sh fills.
# shellcheck source=tests/check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"
export KILN_NVCC=$1
as_found=(-DKILN_NVCC="$1" -DKILN_ONNX_PROTO="$2") # for building Kiln again
shipped=$3
installed="$shipped/moved kiln"

PATH=${PATH#"$KILN_BIN_DIR:"}                     # the test's own kilnc must not stand in
unset MAKEFLAGS CMAKE_BUILD_TYPE CMAKE_GENERATOR # `make test` and the user's settings
export CMAKE_PREFIX_PATH=$KILN_SOURCE_DIR/.deps/env${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}

# make_repository FOLDER: a git repository of the working tree, without what was built in it.
make_repository() {
    mkdir "$1"
    cp -r "$KILN_SOURCE_DIR"/{CMakeLists.txt,LICENSE,README.md} "$1"
    cp -r "$KILN_SOURCE_DIR"/{bench,build-rules,docs,emulator,examples,generator,runtime,templates,tests,tools} "$1"
    git -C "$1" init --quiet --initial-branch main
    git -C "$1" add .
    git -C "$1" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit --quiet -m Kiln
}

# make_shop FOLDER <<< COMMANDS: a project with the op `add`, the manifest shop.yaml and a program, shop.c or shop.cpp.
make_shop() {
    cp -r "$KILN_SOURCE_DIR/tests/install/shop" "$1"
    mv "$1/shop.c.in" "$1/shop.c"
    cp "$1/shop.c" "$1/shop.cpp"
    { echo 'cmake_minimum_required(VERSION 3.21)' && cat; } >"$1/CMakeLists.txt"
}

# prints TEXT EMULATOR PROGRAM...
prints() {
    KILN_EMULATOR=$2 exits 0 "${@:3}"
    [[ $output == "$1" ]] || fail "'$3' did not print '$1'"
}

# rests BUILD...: building does nothing.
rests() {
    exits 0 cmake --build "$@"
    omits Building Linking
}

# What examples/consumer prints: (x - 4) / sqrt(5 + 11), for x = 1, 3, 5 and 7.
normalised='-0.75 -0.25 0.25 0.75'
