#!/usr/bin/env bash
# choices.sh PACK [--emulate]: with a pack of race.yaml, the tuner picks the fastest sound entrant, and reports the rest.
# shellcheck source=../check.sh
pack=$(realpath "$1") options=("${@:2}")
source "$KILN_SOURCE_DIR/tests/check.sh"

# tune STATUS KEY...
tune() {
    rm -f race.tuning.yaml
    exits "$1" kiln tune "$pack" -o race.tuning.yaml "${options[@]}" "${@:2}"
}
rejects() { says "__entrant_minus$1, on $2"$'\n'"    $3"; }
recorded() { exits 0 cat race.tuning.yaml && says "$@"; }

tune 0 'race m=40'
says '3/3     race m=40  [rows entrant=100]' '3 candidates tried' '0 rejected; 1 of 1 shape improved' 'The gain is'
recorded 'version: 1' '  - {shape: race m=40, target: ' 'template: rows, knobs: {entrant: 100}, source: "'

# One is faster by a quarter of a per cent.
tune 0 'race field=close m=40'
says '[untuned]' '0 of 1 shape improved' 'The gain is 1.000'
recorded 'shape: race field=close m=40'
omits template

tune 0 'race field=unfair m=40'
rejects 1 'race field=unfair m=40' 'typical: y is wrong'
rejects 2 'race field=unfair m=40' 'none optional: y is wrong'
rejects 3 'race field=unfair m=40' 'it breaks the promised invariance of y: its bits differ from those of race__rows__field_unfair__general'
says '[rows entrant=-4]' '3 rejected' "to verify it: kiln verify '$pack' 'race field=unfair m=40' --variant"

# In a range, the entrant that won there meets the m at which it goes astray.
tune 0 'race field=unfair m=32' 'race field=unfair m=48'
rejects 4 'race field=unfair m=1' 'it breaks the promised invariance'
says 'race field=unfair m=0..64  [rows entrant=200]' '4 rejected' '1 of 1 shape'

tune 0 'race field=deadly m=40' 'race m=8'
rejects 5 'race field=deadly m=40' 'timed out'
rejects 6 'race field=deadly m=40' ''
says 'race field=deadly m=40  [rows entrant=200]' 'race m=8  [rows entrant=100]' '2 rejected'

tune 1 'race field=bad_start m=40'
says 'REJECTED  the untuned choice, race__rows__field_bad_start__m_40, on' '[rows entrant=800]' '1 failed'
recorded 'entrant: 800'
omits untuned_us

tune 1 'race field=all_bad m=40'
says 'FAILED  race field=all_bad m=40' 'none of its variants is sound'
exits 1 test -e race.tuning.yaml
echo "the tuner chose well"
