# The Debian and Ubuntu packages that sketchwarp needs, and a function that installs them. "a|b" means either.

build_packages=(
  g++ cmake ninja-build pkg-config
  libxsimd-dev libeigen3-dev libbenchmark-dev libcli11-dev libtomlplusplus-dev libfmt-dev libfast-float-dev
  libsimdjson-dev libpugixml-dev zlib1g-dev libpng-dev libjpeg-dev libcpp-httplib-dev
  libboost-dev libexif-dev libutf8proc-dev nlohmann-json3-dev
  "gnuplot-nox|gnuplot-qt|gnuplot-x11" fonts-dejavu-core opencv-data
)
test_packages=("libcatch2-dev|catch2" python3-pytest python3-numpy curl)

# Not from a pipe: with pipefail, a name that dpkg has never heard of would hide one that is installed.
is_installed() { grep -qx installed < <(dpkg-query -W -f '${db:Status-Status}\n' ${1//|/ } 2>/dev/null); }

# Installs those that are missing, and says which. Without apt it lists them all and goes on.
need_packages() {
  [[ ${SKETCHWARP_INSTALL:-yes} != no ]] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Install its equivalents of these Debian packages: $*" >&2
    return 0
  fi

  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "These packages are missing, and there is no sudo to install them with: ${missing[*]}" >&2
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing: ${missing[*]}" >&2
  "${apt[@]}" update
  "${apt[@]}" satisfy --yes --no-install-recommends "${missing[@]}" >/dev/null
}
