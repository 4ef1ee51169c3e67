#!/usr/bin/env bash
# reading.sh PRINT_REQUESTS: what kilnc makes of a miss log that is full, shared or cut short.
# shellcheck source=../check.sh
source "$KILN_SOURCE_DIR/tests/check.sh"
requests=$1

echo 'include: misses.yaml' >app.yaml
write_log() { { echo '# Kiln miss log' && cat; } >misses.yaml; }

seq -f '- {op: sum, m: 7, n: %g}' 8 8 32768 | write_log
exits 0 "$requests" app.yaml
[[ $(grep -c '^sum m=7 n=[0-9]*$' <<<"$output") == 4096 ]] || fail "a full log should ask for 4,096 keys"
says '4096 keys of sum differ only in n' 'n: {min: 8, max: 32768, multiple_of: 8}' # though pitch follows n

printf -- '- {op: %s, m: 1, n: 2}\n' foreign sum foreign | write_log
exits 0 "$requests" app.yaml
says "misses.yaml:2:8: warning: there is no op 'foreign', so its misses are skipped" 'sum m=1 n=2'
omits misses.yaml:4
sed -i /sum/d misses.yaml
exits 1 "$requests" app.yaml
says 'there is nothing to build'
sed -i 1d misses.yaml
exits 1 "$requests" app.yaml
says "error: there is no op 'foreign'"

entry='- {op: sum, m: 3, n: 45}'
for ((length = 1; length < ${#entry}; length++)); do
    printf -- '- {op: sum, m: 1, n: 2}\n%s' "${entry:0:length}" | write_log
    exits 0 "$requests" app.yaml
    says 'last line is unfinished' 'sum m=1 n=2'
    omits 'sum m=3'
done
printf '\xef\xbb\xbf# Kiln miss log\r\n- {op: foreign}\r\n%s' "$entry" >misses.yaml
exits 0 "$requests" app.yaml
says 'sum m=3 n=45'
omits unfinished
