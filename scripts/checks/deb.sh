# Makes the .deb, installs it on a bare Debian 12 with only what it depends on, and uses it there.
source scripts/checks/bare.bash
need_packages "${build_packages[@]}" dpkg-dev file
build release OFF

new_bare_system build/bare-deb
cpack --config build/release/CPackConfig.cmake -B build/bare-deb/tmp
cp scripts/checks/main-job.bash build/bare-deb/tmp
in_system build/bare-deb '
  apt-get -qq update
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends /tmp/sketchwarp_*.deb >/dev/null
  dpkg-query --show --showformat="Depends: \${Depends}\n" sketchwarp
  bash /tmp/main-job.bash report'
