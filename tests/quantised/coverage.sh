#!/usr/bin/env bash
# Every type builds for each kind of GPU without spilling registers, and general variants take any shape and address.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"

types=(q4_k q5_k q6_k q8_0 q4_0 q5_0)
forms=('general: true' 'm: 1, k: 4096, n: 14336, general: false' 'm: 16, k: 14336, n: 4096, general: false')

# sm_90 has each type in every form. To save time, the three older targets share out each type's forms between them.
older=(75 80 86)
for i in "${!types[@]}"; do
    for j in "${!forms[@]}"; do
        for sm in 90 "${older[(i + j) % 3]}"; do
            echo "- {op: qgemv, type: ${types[i]}, ${forms[j]}}" >>"sm_$sm.yaml"
        done
    done
done

spills=
for sm in 90 "${older[@]}"; do
    printf -- '- {op: dequantize, type: %s}\n' "${types[@]}" >>"sm_$sm.yaml"
    exits 0 kilnc "sm_$sm.yaml" --sm "$sm" -o .
    [[ $output == *'no spills'* ]] || spills+=$output$'\n'
done

for i in "${!types[@]}"; do
    for sm in 90 "${older[i % 3]}"; do
        for shape in 'm=0 k=256 n=1' 'm=1 k=256 n=0' 'm=1 k=256 n=1' 'm=17 k=53248 n=16385' 'm=4096 k=4096 n=262145'; do
            exits 0 kiln explain "sm_$sm.kiln" "qgemv type=${types[i]} $shape" --sm "$sm" --json
            output=${output%%\"others\"*}
            says unaligned__
        done
    done
done

# The PTX of sm_90 must find room on sm_120, which has less shared memory. q8_0 needs most.
echo '- {op: qgemv, type: q8_0}' >later.yaml
exits 0 kilnc later.yaml --sm 90 --ptx -o .
exits 0 kiln explain later.kiln 'qgemv type=q8_0 m=1 k=4096 n=4096' --sm 120

output=$spills
[[ -z $spills ]] || fail 'some kernels spill'
