# shellcheck shell=bash
# Sourced by the manifest's tests, whose first argument is the path of print_requests.
# shellcheck source=tests/check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"
print_requests=$1

# manifest LINE...: writes kernels.yaml.
manifest() { printf '%s\n' "$@" >kernels.yaml; }

# entry TEXT...: writes a manifest of these entries, each in braces. The first is on line 2.
entry() { { echo 'kernels:' && printf '  - {%s}\n' "$@"; } >kernels.yaml; }

# gives LINE...: kernels.yaml expands to exactly this.
gives() {
    exits 0 "$print_requests" kernels.yaml
    [[ $output == "$(printf '%s\n' "$@")" ]] || fail "expected: $*"
}

# refused TEXT...: kernels.yaml is refused in these words.
refused() {
    exits 1 "$print_requests" kernels.yaml
    says "$@"
}
