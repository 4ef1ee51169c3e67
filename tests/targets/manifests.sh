# shellcheck shell=bash
targets=$(dirname "${BASH_SOURCE[0]}")

# The manifest with one variant of each template that a target can have.
manifest_for() {
    case $1 in
    75) echo "$targets/from_sm75.yaml" ;;
    90) echo "$targets/sm90.yaml" ;;
    *) echo "$targets/from_sm80.yaml" ;;
    esac
}
