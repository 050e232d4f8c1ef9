# Cross-compiles for 64-bit Arm, and runs the C++ tests under qemu, where NEON really runs.
source scripts/checks/common.bash
need_packages "${build_packages[@]}" "${test_packages[@]}" g++-aarch64-linux-gnu qemu-user mmdebstrap

# Debian's Arm libraries are unpacked into a folder, so the system's own are left alone.
sysroot=$root/build/aarch64-sysroot
if [[ ! -d $sysroot ]]; then
  libraries=$(printf '%s\n' "${build_packages[@]}" | grep -e '-dev$' | xargs)
  rm -rf "$sysroot.part"
  mmdebstrap --variant=extract --architectures=arm64 --skip=check/qemu --include="$libraries catch2 libgomp1" \
    bookworm "$sysroot.part"
  find "$sysroot.part/usr/lib" -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln --symbolic --force --relative --no-dereference "$sysroot.part$(readlink "$link")" "$link"
  done
  mv "$sysroot.part" "$sysroot"
fi

quick_build aarch64 --toolchain "$root/cmake/aarch64.cmake" -DCMAKE_SYSROOT="$sysroot" \
  -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
expect_widest neon qemu-aarch64 -L "$sysroot" build/aarch64/sketchwarp
run_tests aarch64 --exclude-regex '^(cli|installed)$'
