# What the checks share. `./run check NAME` sources NAME.sh at the top of the source tree; each works in build/NAME.

# quick_build NAME [CMAKE OPTIONS]
quick_build() {
  cmake --preset quick -B "build/$1" --log-level=WARNING "${@:2}"
  cmake --build "build/$1" -- -k 0
}

# run_tests NAME [CTEST OPTIONS]
run_tests() { ctest --test-dir "build/$1" --output-on-failure --no-tests=error --parallel "$(nproc)" "${@:2}"; }

# expect_widest ISA COMMAND...: the program that COMMAND starts must choose this instruction set by itself.
expect_widest() {
  local folder summary
  folder=$(mktemp -d)
  "${@:2}" generate --count 20 -o "$folder/sketches.txt"
  summary=$("${@:2}" search "$folder/sketches.txt" "$folder/sketches.txt" 2>&1 >/dev/null)
  rm -r "$folder"
  grep -w -F "$1" <<<"$summary" || { echo "Expected $1, but the search said: $summary" >&2 && return 1; }
}
