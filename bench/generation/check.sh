#!/bin/sh
# Runs each program of the executables beside this script, and compares its output with what is expected.
cd "$(dirname "$0")" || exit 2
total=0
failed=0
for expected in */*.expected; do
  name=$(basename "$expected" .expected)
  total=$((total + 1))
  if ! timeout 60 "$(dirname "$expected")/program" "${name%-*}" >output 2>&1 || ! cmp -s output "$expected"; then
    failed=$((failed + 1))
    echo "seed ${name#*-}: $(diff "$expected" output | grep -m 1 '^>')"
  fi
done
rm -f output
echo "$((total - failed)) of $total programs agree"
[ "$failed" -eq 0 ]
