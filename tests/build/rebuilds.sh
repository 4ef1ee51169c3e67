#!/usr/bin/env bash
# What is compiled again, and when.
# shellcheck source=tests/build/project.sh
source "$KILN_SOURCE_DIR/tests/build/project.sh"
make_project .
count_nvcc_runs

fatbin=dist/fatbin/app-sm_80.blend.fatbin

# Two at once take turns, and the second finds the work done.
kilnc app.yaml --sm 80 --quiet &
exits 0 kilnc app.yaml --sm 80
wait $!
[[ $(wc -l <runs) == 1 ]] || fail "both builds compiled"
cp dist/app.kiln first.kiln

touch app.yaml blend/* headers/*
compiles 0 --sm 80
says "Nothing has changed" "3 variants"

for lost in dist/app.kiln dist/app.h "$fatbin"; do
    mv "$lost" lost
    compiles 0 --sm 80
    cmp "$lost" lost
done

touch dist/fatbin/{app-old,app-large-sm_80.blend}.fatbin dist/app.build/sm_80.gone.cu
compiles 0 --sm 80
[[ ! -e dist/fatbin/app-old.fatbin && ! -e dist/app.build/sm_80.gone.cu ]] || fail "stale files were kept"
[[ -e dist/fatbin/app-large-sm_80.blend.fatbin ]] || fail "another manifest's fatbin was removed"

bytes=$(wc -c <"$fatbin")
compiles 0 --sm 80 --ptx
(($(wc -c <"$fatbin") > bytes)) || fail "--ptx added nothing"
compiles 0 --sm 80
cmp dist/app.kiln first.kiln

# A header that is older than the build, and a compiler that dies, then one that does not.
echo '#define BLEND_BIAS 2' >headers/blend_bias.h
touch -d 2001-01-01 headers/blend_bias.h
KILLED=1 exits 1 kilnc app.yaml --sm 80
cmp dist/app.kiln first.kiln
compiles 1 --sm 80
! cmp -s dist/app.kiln first.kiln || fail "the header's change did not reach the pack"

echo 'nvcc_flags: [--ftz=true]' >>app.yaml
compiles 1 --sm 80
export PATCH=1
compiles 1 --sm 80

compiles 1 --sm 86
[[ ! -e $fatbin && -e ${fatbin/80/86} ]] || fail "the fatbins did not follow the target"

cp dist/app.kiln last.kiln
echo 'defines: [BLEND_BROKEN]' >>app.yaml
exits 1 kilnc app.yaml --sm 86
says "blend/direct.cu:20: error: identifier \"stagd\" is undefined; did you mean 'staged'?" "compiling failed"
[[ $(grep -c undefined <<<"$output") == 1 ]] || fail "each variant repeated the error"
cmp dist/app.kiln last.kiln

# A unit of several images. One that is lost is made again from the unit's PTX.
sed -i '/^kernels:/,$d' app.yaml
echo 'kernels: [{op: blend, n: 1..9, general: false}]' >>app.yaml
compiles 1 --sm 80
cp dist/app.kiln first.kiln
images=(dist/app.build/*.fatbin)
((${#images[@]} >= 3)) || fail "nine variants should take three images or more"
rm "${images[1]}" dist/app.kiln
compiles 0 --sm 80
cmp dist/app.kiln first.kiln
