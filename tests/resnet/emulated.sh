#!/usr/bin/env bash
# examples/resnet on the emulator, with ResNet-18's pretrained weights and a small picture.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"
PATH=$KILN_SOURCE_DIR/.deps/test/bin:$PATH
here=$KILN_SOURCE_DIR/tests/resnet
model=timm/resnet18.a1_in1k

if ! python3 -c "import huggingface_hub as hub; hub.hf_hub_download('$model', 'model.safetensors')"; then
    echo "SKIPPED: $model cannot be downloaded"
    exit 77
fi
exits 0 python3 "$KILN_SOURCE_DIR/examples/resnet/fetch.py" $model weights
exits 0 python3 "$here/expect.py" $model pictures 40
exits 0 kilnc "$here/general.yaml" --sm host -o .

classify() { KILN_EMULATOR=./general.host.so example-resnet general.kiln "$@"; }
exits 0 classify weights pictures/{0,1}.ppm --size 40 --logits logits
says pictures/1.ppm
exits 0 python3 "$here/compare.py" pictures logits
says '2 pictures'

exits 0 readelf --dynamic "$KILN_BIN_DIR/example-resnet"
grep NEEDED <<<"$output" >needed
exits 1 grep -vE 'lib(c|dl|pthread|asan|ubsan)\.so|ld-linux' needed

refuses() {
    exits 1 classify "${@:2}"
    says "$1"
}
head -c 1000000 weights >short
head -c 1000 pictures/0.ppm >short.ppm
refuses 'short ends before its last layer' short pictures/0.ppm
refuses 'general.kiln is not a file that fetch.py wrote' general.kiln pictures/0.ppm
refuses 'weights is not a binary PPM file' weights weights
refuses 'short.ppm ends before its 40 x 40 pixels' weights short.ppm
refuses "--batch takes a number from 1 to 4096, not '0'" weights pictures/0.ppm --batch 0
