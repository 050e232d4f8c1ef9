# Uses the sketchwarp on the PATH from an empty folder. With the argument "report", runs the whole report too.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

sketchwarp generate --count 1000 --seed 1 -o references.txt
sketchwarp generate --count 100 --seed 2 -o queries.txt
sketchwarp search references.txt queries.txt --csv >fast.csv
sketchwarp search references.txt queries.txt --csv --kernel naive | cmp - fast.csv

{ echo "P5 64 64 255" && head -c 4096 /dev/zero; } >blank.pgm
sketchwarp detect blank.pgm

# The web server is a library that the program must find.
timeout 3 sketchwarp serve references.txt --port 0 || (($? == 124))

if [[ ${1:-} == report ]]; then
  sketchwarp run report -o report
  test -s report/report.html
fi
