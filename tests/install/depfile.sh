#!/usr/bin/env bash
# kilnc --depfile, as a plain Makefile uses it. `make -q` exits with 1 if there is work to do.
# shellcheck source=consumer.sh
source "$KILN_SOURCE_DIR/tests/install/consumer.sh"
PATH=$KILN_BIN_DIR:$PATH

make_shop shop </dev/null
cd shop
odd="a \$b #c ü"
mv headers "$odd"
sed -i "s/\[headers]/['$odd']/" shop.yaml
printf 'out/shop.kiln:\n\tkilnc shop.yaml --sm host -o out --depfile shop.d\n-include shop.d\n' >Makefile

settles() {
    exits 1 make -q
    exits 0 make
    says "$@"
    exits 0 make -q
}

# A build that had no depfile still knows its inputs.
exits 0 kilnc shop.yaml --sm host -o out
exits 0 kilnc shop.yaml --sm host -o out --depfile shop.d
says 'Nothing has changed'
exits 0 make -q
exits 1 grep -F "$PWD/out" shop.d

touch "$odd/amount.h"
settles 'Nothing has changed'
echo '// spare' >ops/spare.h
settles '1 variant'
rm ops/spare.h
settles '1 variant'

# An input that changes while the compiler runs leaves the pack out of date.
cat >meddler <<END
#!/bin/sh
case "\$*" in *-shared*) echo '# later' >>'$PWD/shop.yaml' ;; esac
exec g++ "\$@"
END
chmod +x meddler
touch shop.yaml
KILN_CXX=./meddler exits 0 make
settles '1 variant'

# A name that a rule cannot hold does not break the Makefile, and is not missed.
mv "$odd" 'a;b=c:d'
sed -i "s/\['.*']/['a;b=c:d']/" shop.yaml
exits 0 make
echo '#define AMOUNT 2' >'a;b=c:d/amount.h'
exits 0 make
says Compiling

exits 1 kilnc shop.yaml --sm host -o out --depfile shop.yaml/shop.d
says shop.yaml
