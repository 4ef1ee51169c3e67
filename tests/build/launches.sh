#!/usr/bin/env bash
# A recipe's way from its template to the driver. The second argument is the program that watches its launches.
# shellcheck source=tests/build/project.sh
source "$KILN_SOURCE_DIR/tests/build/project.sh"

# The template needs a header that libclang cannot read, in a folder that an included manifest names.
mkdir -p settings/library
echo 'nvcc_flags: [-I, library]' >settings/flags.yaml
cat >settings/library/tiles_library.h <<'END'
#include <type_traits>
namespace library {
template <class T> constexpr std::enable_if_t<std::is_arithmetic<T>::value, T> twice(T value) { return 2 * value; }
}
END
cp -r "$KILN_SOURCE_DIR/tests/build/tiles" .
cat >tiles.yaml <<'END'
templates: [tiles]
include: settings/flags.yaml
kernels: [{op: Tiles, edge: wrap, columns: 100, pitch: 104}]
END

exits 0 kilnc tiles.yaml --sm 90 --with-reference
says "warning: 'Tiles edge=wrap' cannot be verified: there is no template Tiles::reference"
exits 0 "$2"
