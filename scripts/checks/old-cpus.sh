# Runs the release build on x86 CPUs that qemu emulates. An instruction that one of them lacks ends the run.
source scripts/checks/common.bash
need_packages "${build_packages[@]}" "${test_packages[@]}" qemu-user
build release ON

# Sandy Bridge has AVX but not AVX2.
for machine in core2duo:scalar Nehalem:sse4.2 SandyBridge:sse4.2 Haswell:avx2; do
  echo "== ${machine%:*}"
  emulator=(qemu-x86_64 -cpu "${machine%:*},check=off")
  expect_widest "${machine#*:}" "${emulator[@]}" build/release/sketchwarp
  for module in search vision io; do
    "${emulator[@]}" "build/release/tests/${module}_tests" '~[data]'
  done
done
