#!/usr/bin/env bash
# examples/multiply.c on the emulator.
# shellcheck source=common.sh
source "$KILN_SOURCE_DIR/tests/import/common.sh"

python3 "$here/models.py" sample.gguf
emulate_types 'q4_k, q5_k, q6_k, q8_0, q4_0, q5_0'

exits 0 example-multiply general.kiln sample.gguf
says q4_k.weight 'qgemv type=q4_k m=4 k=512 n=19' ': correct'
for type in q5_k q6_k q8_0 q4_0 q5_0; do
    exits 0 example-multiply general.kiln sample.gguf $type.weight
    says "qgemv type=$type m=4 k=512 n=19" ': correct'
done
exits 0 example-multiply general.kiln sample.gguf experts.weight
says 'k=256 n=5' ': correct'

# refused MESSAGE MODEL [TENSOR]
refused() {
    exits 1 example-multiply general.kiln "${@:2}"
    says "$1"
    omits correct
}
exits 2 example-multiply general.kiln
refused 'absent.gguf: No such file' absent.gguf
refused 'no quantised matrix named absent' sample.gguf absent
refused 'no quantised matrix named norm.weight' sample.gguf norm.weight
refused 'type=q2_k' sample.gguf q2_k.weight
refused 'cannot map' <(cat sample.gguf)
head -c 100 sample.gguf >short.gguf
refused 'the header is cut short' short.gguf
for bytes in 2000 -1; do
    head -c $bytes sample.gguf >short.gguf
    refused "of $(stat -c %s sample.gguf) bytes" short.gguf
done

python3 -c 'import gguf, models
models.write("big.gguf", [("a", "q8_0", (2, 32))], endianess=gguf.GGUFEndian.BIG)
models.write("empty.gguf", [("a", "q8_0", (0, 2, 32))], with_data=False)
models.write("plain.gguf", [("zeros", "q8_0", (2, 32)), ("nans", "q8_0", (2, 32))], fill={"zeros": 0, "nans": 0xFF})'
refused big-endian big.gguf
refused 'no quantised matrix' empty.gguf
refused 'nan: WRONG' plain.gguf nans
exits 0 example-multiply general.kiln plain.gguf zeros

# What `kilnc import` prints is all that the example needs. It passes over a type that qgemv lacks, and one that the
# pack lacks.
python3 -c 'import models
models.write("mixed.gguf", [("a", "q2_k", (1, 256)), ("b", "q8_0", (5, 96))])
models.write("other.gguf", [("a", "q4_0", (1, 32)), ("c", "q8_0", (2, 32))])
models.write("unserved.gguf", [("a", "q2_k", (1, 256))])'
refused "serves none of the file's quantised matrices; for a: " unserved.gguf
says q2_k
kilnc import mixed.gguf >mixed.yaml
exits 0 kilnc mixed.yaml --sm host -o .
export KILN_EMULATOR=./mixed.host.so
exits 0 example-multiply mixed.kiln mixed.gguf
says 'type=q8_0 m=4 k=96 n=5' ': correct'
exits 0 example-multiply mixed.kiln other.gguf
says 'type=q8_0 m=4 k=32 n=2' ': correct'

# A kernel that is out by 1e-4 must fail the check. The pack has no other type, which the library must say.
cat >skewed.yaml <<END
templates: [$here/skewed]
kernels: [{op: qgemv, type: q8_0, template: skewed, general: false}, {op: dequantize, type: q8_0}]
END
exits 0 kilnc skewed.yaml --sm host -o .
export KILN_EMULATOR=./skewed.host.so
exits 1 example-multiply skewed.kiln sample.gguf q8_0.weight
says 'relative error 1.0e-04: WRONG'
exits 1 example-multiply skewed.kiln sample.gguf q5_0.weight
says 'no variant' type=q5_0
