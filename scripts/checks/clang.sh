# Builds with clang, warnings as errors, and runs every test.
source scripts/checks/common.bash
need_packages "${build_packages[@]}" "${test_packages[@]}" clang libomp-dev

quick_build clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
run_tests clang
