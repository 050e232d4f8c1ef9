# Installs a wheel and a git URL into fresh environments and uses them, then builds a project with add_subdirectory.
need_packages "${build_packages[@]}" git python3-dev python3-venv

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet "$root" "$work/sketchwarp"
cd "$work"

# use_environment NAME [report]
use_environment() (
  export PATH=$work/$1/bin:$PATH
  pip install --quiet pytest scikit-learn
  pytest -q -rs -p no:cacheprovider "$work/sketchwarp/tests/python"
  bash "$root/scripts/checks/main-job.bash" "${@:2}"
)

echo "== wheel"
/usr/bin/python3 -m venv from-wheel
from-wheel/bin/pip wheel --quiet --no-deps --wheel-dir dist ./sketchwarp
from-wheel/bin/pip install --quiet dist/sketchwarp-*.whl
use_environment from-wheel report

echo "== git URL"
/usr/bin/python3 -m venv from-git
from-git/bin/pip install --quiet "git+file://$work/sketchwarp"
use_environment from-git

echo "== add_subdirectory"
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)
add_subdirectory(sketchwarp)
add_subdirectory(sketchwarp/examples/consumer consumer)
END
cmake -S . -B parent -G Ninja --log-level=WARNING
cmake --build parent
from-git/bin/sketchwarp generate --count 20 -o sketches.txt
parent/consumer/nearest sketches.txt sketches.txt | cmp - <(from-git/bin/sketchwarp search sketches.txt sketches.txt -k 3 --csv)
