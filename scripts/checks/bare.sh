# On a bare Debian 12, each of the README's two commands must work alone in a fresh clone.
source scripts/checks/bare.bash

for command in report test; do
  system=$root/build/bare-$command
  new_bare_system "$system"
  git clone --quiet "$root" "$system/sketchwarp"
done

in_system build/bare-report 'cd /sketchwarp && ./run report && test -s results/report/report.html'

# The second system installs and configures everything for itself. Only the compiled objects are handed on.
mv build/bare-report/sketchwarp/build build/bare-test/sketchwarp
rm build/bare-test/sketchwarp/build/release/CMakeCache.txt
in_system build/bare-test 'cd /sketchwarp && ./run test'
