# Builds and tests with conda-forge's compiler and libraries alone, the Python module too. It needs no root.
source scripts/checks/common.bash
if ! conda=$(type -P micromamba || type -P mamba || type -P conda); then
  echo "This check needs micromamba, mamba or conda." >&2
  exit 1
fi

prefix=$root/build/conda-env
if ! cmp --silent environment.yml "$prefix/environment.yml"; then
  rm -rf "$prefix" build/conda
  "$conda" env create --quiet --yes --prefix "$prefix" --file environment.yml
  cp environment.yml "$prefix"
fi

"$conda" run --prefix "$prefix" bash -ec '
  source scripts/checks/common.bash
  CXXFLAGS="${CXXFLAGS/-O2/}" quick_build conda -DSKETCHWARP_PYTHON=ON -DSKETCHWARP_PYTEST="$CONDA_PREFIX/bin/pytest"
  run_tests conda'
