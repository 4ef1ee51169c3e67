#!/usr/bin/env bash
# What a build writes, in a plain folder and in one whose name tries to be shell, Ninja and nvcc syntax.
# shellcheck source=tests/build/project.sh
source "$KILN_SOURCE_DIR/tests/build/project.sh"

# shellcheck disable=SC2016
odd='é $(touch ran) `touch ran` "q'\'' a:b,c #|\x'
for folder in plain "$odd"; do
    make_project "$folder"
    cat >>"$folder/app.yaml" <<'END'
defines: ['BLEND_NOTE="$HOME, `it''s`: \"x\""']
nvcc_flags: [-DBLEND_NOTE_BYTES=19, -Xptxas, -O2]
END
done

exits 0 kilnc plain/app.yaml --sm 80 --with-reference
says "Compiling 2 of 2 units" "dist/app.kiln: 4 variants (1 general, 1 reference) for sm_80, 2 fatbins" "no spills"
says "$(wc -c <dist/app.kiln) bytes"
for extension in cu ptx cubin fatbin; do
    [[ -s dist/app.build/sm_80.blend.$extension ]] || fail "there is no .$extension file"
done
cmp dist/app.build/sm_80.blend.fatbin dist/fatbin/app-sm_80.blend.fatbin
exits 0 cat dist/app.build/sm_80.blend.log
says blend__direct__n_8 blend__direct__general
omits never_launched
grep -q -e '^ptxas_flags = .* -O2' dist/app.build/build.ninja || fail "ptxas did not get the manifest's flag"

exits 0 kilnc "$odd/app.yaml" --sm 80 -o "$odd/out" --quiet
[[ -z $output && -s $odd/out/app.kiln ]] || fail "the odd folder's build is not quiet and complete"
[[ -z $(find . -name ran) ]] || fail "a shell ran part of a path"

# The same bytes from another folder, another order of entries and another number of jobs.
sed -i 's/\[8, 9\]/[9, 8]/' "$odd/app.yaml"
exits 0 kilnc "$odd/app.yaml" --sm 8.0 --with-reference -o "$odd/out" --work elsewhere -j 1
diff -r -x app.build dist "$odd/out" || fail "two builds differ"

# The header, as C and as C++, against a stand-in for the two calls that it makes.
caller=$KILN_SOURCE_DIR/tests/build/caller.c.in
flags=(-Wall -Wextra -Werror -Idist -I"$KILN_SOURCE_DIR/runtime" -x)
exits 0 cc -std=c11 -Wpedantic "${flags[@]}" c "$caller" -o caller
exits 0 ./caller
exits 0 c++ -std=c++11 -Wpedantic "${flags[@]}" c++ -fsyntax-only "$caller"
for mistake in 'args.y = (double *)0' 'args.y = args.complex_ ? (const float *)0 : 0' 'args.z = 0' 'key.mode = app_blend_dtype_f32'; do
    exits 1 cc -std=c11 "-DMISTAKE=$mistake" "${flags[@]}" c -fsyntax-only "$caller"
done

# Several targets. The `f` forms came with CUDA 12.9.
cp -r "$KILN_SOURCE_DIR/tests/build/ladder" .
printf 'templates: [ladder]\nkernels:\n  - {op: ladder, trial: specific, stride: any}\n' >9-lives.yaml
family=90a
[[ $("$KILN_NVCC" --help) != *sm_100f* ]] || family=100f
exits 0 kilnc 9-lives.yaml --sm "sm_$family, 8.6" --sm 86
says "3 variants (3 general) for sm_86 and sm_$family"
grep -q "^.target sm_${family%?}a" dist/9-lives.build/*.ptx || fail "nothing was compiled for the a form"
exits 0 cc -std=c11 "${flags[@]}" c -fsyntax-only -include dist/9-lives.h /dev/null
[[ -f dist/fatbin/app-sm_80.blend.fatbin ]] || fail "another manifest's fatbin was removed"
