#!/usr/bin/env bash
# installed.sh BUILD: installs that build, moves the result, and uses it from outside the source tree.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "$0")/../examples/consumer" "$work"
cd "$work"

for component in library program; do cmake --install "$1" --prefix "$work/first" --component $component; done
mv first prefix

if grep -rE '#include (<[^>]*[./]|"[^/]*"|"[a-z]*/)' prefix/include | grep -v '#include "sketchwarp/'; then
  echo "A public header includes more than the standard library and other public headers." >&2
  exit 1
fi

cmake -S consumer -B build -DCMAKE_PREFIX_PATH="$work/prefix"
cmake --build build
if grep -E '^(xsimd|Eigen3|benchmark|fmt)_DIR' build/CMakeCache.txt; then
  echo "The package looks for a dependency that should be private." >&2
  exit 1
fi

prefix/bin/sketchwarp generate --count 200 --seed 1 -o references.txt
prefix/bin/sketchwarp generate --count 20 --seed 2 -o queries.txt
build/nearest references.txt queries.txt >library.csv
prefix/bin/sketchwarp search references.txt queries.txt -k 3 --csv >program.csv
diff library.csv program.csv
