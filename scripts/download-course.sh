#!/usr/bin/env bash
# Downloads the sketch sets of course INFO0902, University of Liège, into the given folder. They are a selection from
# Google's Quick, Draw! Dataset (CC BY 4.0). $SKETCHWARP_DATA_URL names a mirror.
set -euo pipefail

folder=$1
url=${SKETCHWARP_DATA_URL:-https://raw.githubusercontent.com/LouisHogge/DSA-3/efec07b15196259cb8b934104776137090fe1c7a}

fail() {
  echo "$1" >&2
  exit 1
}

has_hash() { [[ $(sha256sum <"$1") == "$2  -" ]]; }

mkdir -p "$folder"
draft=$folder/.download.$$
trap 'rm -f "$draft"' EXIT

while read -r hash name; do
  if [[ -e $folder/$name ]]; then
    has_hash "$folder/$name" "$hash" || fail "$folder/$name is not the course's file; move it away and try again"
    continue
  fi
  curl --fail --silent --show-error --location --output "$draft" "$url/$name" || fail "cannot download $url/$name"
  has_hash "$draft" "$hash" || fail "$url/$name has the wrong SHA-256 hash, and was not kept"
  mv "$draft" "$folder/$name"
done <<'END'
8d2f9b38d6933ab8ec3c5f8ba39864f70df7a2e7b7e86c13e546eb7e31509963 testset.txt
ff483841f96c7aa56d3f609845aed649f74a196157044107191afcc45dbb9e29 trainingset.txt
ac48ca74febdd9d92891845521e9f5fb63108ca77cbdc0173acafd4a4d737110 trainingsetverylarge.txt
END
echo "The course's sketches are in $folder" >&2
