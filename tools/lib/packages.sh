# shellcheck shell=bash disable=SC2154  # root comes from common.sh
# Finds out what is missing and installs it. Source common.sh, not this.

# What the scripts build tarn with. It also builds without oneTBB, and then uses one thread.
# Only the programs in tools/ and bench/ need CLI11.
# shellcheck disable=SC2034  # read by the scripts that source this
build_packages=(g++ meson ninja-build pkg-config python3 libboost1.81-dev libboost-json1.81-dev
  libtbb-dev libcli11-dev)

# Whether the C++ source on standard input gets through the preprocessor.
preprocesses() {
  local compiler flags
  read -ra compiler <<<"${CXX:-c++}"
  read -ra flags <<<"${CPPFLAGS:-} ${CXXFLAGS:-}"
  if [[ -n ${BOOST_ROOT:-} ]]; then flags+=("-I$BOOST_ROOT" "-I$BOOST_ROOT/include"); fi
  "${compiler[@]}" "${flags[@]}" -x c++ -E - &>/dev/null
}

# have PACKAGE: whether what that Debian package provides is here, however it was installed.
have() {
  case $1 in
    g++) preprocesses <<<'#include <cstddef>' ;;
    ninja-build) command -v ninja ;;
    libboost1.81-dev)
      printf '%s\n' '#include <boost/version.hpp>' '#if BOOST_VERSION < 108100' '#error' '#endif' |
        preprocesses
      ;;
    libtbb-dev) pkg-config --exists tbb ;;
    libboost-json1.81-dev)
      local compiler
      read -ra compiler <<<"${CXX:-c++}"
      [[ -n ${BOOST_ROOT:-} || $("${compiler[@]}" -print-file-name=libboost_json.so) == /* ]]
      ;;
    libcli11-dev) pkg-config --exists CLI11 ;;
    libgtest-dev) pkg-config --exists gtest_main ;;
    libgmock-dev) pkg-config --exists gmock ;;
    libbenchmark-dev) pkg-config --exists benchmark ;;
    unicode-data) [[ -f /usr/share/unicode/UnicodeData.txt ]] ;;
    qemu-user) command -v qemu-aarch64 ;;
    lib* | lld-* | llvm-* | g++-* | mingw-* | googletest | wine64)
      [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1") == installed ]]
      ;;
    *) command -v "$1" ;;
  esac &>/dev/null
}

# Explains why apt-get gave up on the packages named.
explain_failed_install() {
  local removed
  removed=$(apt-get install --simulate --no-install-recommends "$@" 2>/dev/null |
    awk '$1 == "Remv" { printf " %s", $2 }') || true
  [[ -n $removed ]] || die "apt-get could not install $*; its reason is above."
  say "installing $* would remove:$removed. This script never removes a package."
  if [[ $removed == *libboost* ]]; then
    say "tarn needs Boost 1.81 or later, and Debian holds the headers of one Boost at a time"
    say "(libboost-dev is 1.74). To keep yours, unpack a newer Boost and set BOOST_ROOT to it."
  fi
  die "if you can do without those, run this and try again: sudo apt-get install $*"
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0) packages=("$@")
  if [[ $(id -u) != 0 ]]; then
    have sudo || die "missing, and there is no sudo. As root, run: apt-get install $*"
    apt=(sudo "${apt[@]}")
  fi
  say "installing with apt-get: $*"
  "${apt[@]}" update >&2 || say "apt-get update failed; trying the package lists that are here."
  # Releases after Debian 12 have a new enough Boost under the plain names.
  apt-cache show libboost1.81-dev &>/dev/null || packages=("${packages[@]/1.81-dev/-dev}")
  "${apt[@]}" install --yes --no-remove --no-install-recommends "${packages[@]}" >&2 ||
    explain_failed_install "${packages[@]}"
}

# require PACKAGE...: installs those of these Debian packages that are missing. Without apt-get it
# lists them and exits.
require() {
  local package missing=()
  for package in "$@"; do have "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  have apt-get || die "install your system's equivalents of these Debian packages: ${missing[*]}"
  apt_install "${missing[@]}"
}

# conda_environment NAME PACKAGE...: makes build/NAME hold exactly these packages of conda-forge.
conda_environment() {
  local dir=$root/build/${1:?} packages=("${@:2}")
  if [[ $(cat "$dir/packages" 2>/dev/null) == "${packages[*]}" ]]; then return; fi
  have micromamba || die "$1 comes from conda-forge: install micromamba, and try again."
  say "installing ${packages[*]} in build/$1"
  rm -rf "$dir"
  micromamba create --yes --quiet --prefix "$dir" --channel conda-forge "${packages[@]}" >&2
  echo "${packages[*]}" >"$dir/packages"
}
