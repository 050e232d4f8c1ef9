# Everything that builds, runs and tests sketchwarp, without root. docs/install.md has the commands.
name: sketchwarp
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - benchmark
  - cli11
  - cpp-httplib
  - eigen
  - fast_float
  - fmt
  - libboost-devel
  - libexif
  - libjpeg-turbo
  - libpng
  - libutf8proc
  - nlohmann_json
  - pugixml
  - simdjson
  - tomlplusplus
  - xsimd
  - zlib
  - gnuplot
  # The Python package.
  - python
  - pip
  - nanobind
  - numpy
  # The tests.
  - catch2
  - pandas
  - pytest
  - scikit-learn
