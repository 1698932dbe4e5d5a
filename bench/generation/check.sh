#!/bin/sh
# Runs each program of the executables beside this script, several at a time, and compares its output with what is expected.
cd "$(dirname "$0")" || exit 2
if [ $# -eq 1 ]; then
  name=$(basename "$1" .expected)
  timeout 60 "$(dirname "$1")/program" "${name%-*}" >"$1.output" 2>&1 && cmp -s "$1.output" "$1" ||
    echo "seed ${name#*-}: $(diff "$1" "$1.output" | grep -m 1 '^>')"
  exec rm "$1.output"
fi
total=$(printf '%s\n' */*.expected | wc -l)
failures=$(printf '%s\n' */*.expected | xargs -P "$(nproc)" -n 1 sh ./check.sh)
failed=$(printf '%s' "$failures" | grep -c '^seed')
[ "$failed" -eq 0 ] || echo "$failures"
echo "$((total - failed)) of $total programs agree"
[ "$failed" -eq 0 ]
