# On a bare Debian 12, each of the README's two commands must work alone in a fresh clone.
source scripts/checks/bare.bash

for command in report test; do
  system=$root/build/bare-$command
  new_bare_system "$system"
  git clone --quiet "$root" "$system/sketchwarp"
done

in_system build/bare-report 'cd /sketchwarp && ./run report && test -s results/report/report.html'
in_system build/bare-test 'cd /sketchwarp && ./run test'
