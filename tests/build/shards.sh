#!/usr/bin/env bash
# --shard and --cache. nvcc is wrapped, to count its runs.
# shellcheck source=tests/build/project.sh
source "$KILN_SOURCE_DIR/tests/build/project.sh"
count_nvcc_runs

for folder in whole shared 'another machine'; do
    make_project "$folder"
done
targets=(--sm '80,90,host')

cd whole
compiles 2 "${targets[@]}"
[[ ! -e dist/app.cache ]] || fail "a plain build made a cache"

# Shards that share a folder need no other option. There may be more of them than there are units.
cd ../shared
: >"$RUNS"
for shard in 1 2 3; do
    kilnc app.yaml "${targets[@]}" --shard $shard/4 --quiet &
done
exits 0 kilnc app.yaml "${targets[@]}" --shard 4/4
says "dist/app.cache: shard 4 of 4 has put its 0 of 3 units there"
wait
[[ $(wc -l <"$RUNS") == 2 && ! -e dist/app.kiln ]] || fail "the shards should compile each unit once, and link nothing"
compiles 0 "${targets[@]}"
says "Taking 3 of 3 units from the cache"
omits Compiling
for file in app.kiln app.h app.host.so fatbin; do
    diff -r "dist/$file" "../whole/dist/$file"
done

# The cache moves, and one entry is damaged on the way.
cd '../another machine'
export KILN_CACHE="$PWD/it's \$here"
cp -r ../shared/dist/app.cache "$KILN_CACHE"
damaged=$(grep -l "for 'sm_80'" "$KILN_CACHE"/*.unit)
printf x | dd of="$damaged" bs=1 seek=100 conv=notrunc status=none
compiles 1 "${targets[@]}"
says "Taking 2 of 3 units"
cmp dist/app.kiln ../whole/dist/app.kiln
compiles 0 "${targets[@]}" -o mended

# Whatever changes a fatbin changes the entry's name, and what was restored never passes for something else.
compiles 0 --sm 80 --compress none
omits Taking
compiles 1 --sm 80 --ptx -o fresh
compiles 0 --sm 80 --compress none -o restored
cmp dist/app.kiln restored/app.kiln
KILN_CACHE='' compiles 1 --sm 80 -o restored
cmp {restored,../whole/dist}/fatbin/app-sm_80.blend.fatbin
echo '#define BLEND_BIAS 2' >headers/blend_bias.h
compiles 1 --sm 80

# A header that is saved while the compiler runs, and put back later, reaches neither the cache nor the next build.
echo '#define BLEND_BIAS 3' | tee headers/blend_bias.h >three.h
printf '#!/bin/sh\nsed -i s/3/4/ include-1/blend_bias.h\nexec "$@"\n' >editor
chmod +x editor
compiles 1 --sm 80 --launcher ./editor
says "blend_bias.h' was changed during the build"
cp three.h headers/blend_bias.h
compiles 1 --sm 80

# A header counts however it is reached.
mkdir system
printf '#define VALUE <value.h>\n#include VALUE\n' >headers/blend_bias.h
echo 'nvcc_flags: [-isystem, system]' >>app.yaml
for value in 5 6; do
    echo "#define BLEND_BIAS $value" >system/value.h
    compiles 1 --sm 80
done
sed s/-isystem/-include/ app.yaml >flagged.yaml
exits 1 kilnc flagged.yaml --sm 80
says "cannot follow a header that a flag includes"

# A cache that cannot be written loses only a shard's work.
compiles 0 --sm 80 --compress speed --cache app.yaml/cache
says "warning: cannot write to the cache 'app.yaml/cache': Not a directory"
exits 1 kilnc app.yaml --sm host --cache app.yaml/cache --shard 1/1
says "error: cannot make the folder"

for wrong in 0/4 5/4 3 1/ /2 1/2/3 -1/2 one/two; do
    exits 2 kilnc app.yaml --sm 80 --shard=$wrong
    says "--shard takes I/N, where I is from 1 to N" "not '$wrong'"
done
exits 2 kilnc app.yaml --sm 80 --shard 1/2 --depfile app.d

# An existing file's symbols come from its PTX, which the cache must therefore keep.
cp -r "$KILN_SOURCE_DIR/examples/existing" .
cd existing
exits 0 kilnc ./*.yaml --sm 80
exits 0 kilnc ./*.yaml --sm 80 -o again
says Taking
omits Compiling
cmp dist/*.kiln again/*.kiln
