#!/usr/bin/env bash
# lint.sh BUILD: every linter, with warnings as errors. BUILD is a CMake build with the tests, for its compile commands.
set -euo pipefail

build=$1
PATH=$PWD/.deps/lint/bin:$PATH # pinned, since each version of a formatter has its own idea of clean

each() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

each '*.c' '*.h' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run -Werror
each '*.sh' .ci/run | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR:tests
each '*.py' '*.pyi' | xargs -0 ruff check --quiet --no-cache
each '*.py' '*.pyi' | xargs -0 ruff format --quiet --no-cache --check
each '*.py' '*.pyi' ':!tests' | xargs -0 mypy --strict --no-error-summary --cache-dir "$build/mypy"

ninja -C "$build" >/dev/null # some sources include generated files
each '*.c' | xargs -0 -n 4 -P "$(nproc)" clang-tidy --quiet -p "$build" 2> >(grep -v ' generated\.$' >&2)
echo "lint: clean"
