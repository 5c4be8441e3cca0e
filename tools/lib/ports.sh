# shellcheck shell=bash disable=SC2154  # root comes from common.sh
# Gets the toolchain and the libraries of another target. Source it after common.sh.

ports=$root/build/ports
libcxx=$ports/libc++-packages/usr/lib/llvm-19

# Debian's libc++ packages conflict with those of other versions, so these are only unpacked.
unpack_libcxx() (
  local dir=$ports/libc++-packages package
  if [[ -d $libcxx ]]; then return; fi
  say "unpacking libc++ 19 in ${dir#"$root"/}"
  mkdir -p "$dir"
  cd "$dir" || return
  logged apt-get download libc++{,abi}{1-19,-19-dev} libunwind-19{,-dev}
  for package in *.deb; do dpkg --extract "$package" .; done
)

use_libcxx() {
  require clang-19
  unpack_libcxx
  export CPLUS_INCLUDE_PATH=$libcxx/include/c++/v1 LIBRARY_PATH=$libcxx/lib LD_LIBRARY_PATH=$libcxx/lib
}

use_emscripten() {
  conda_environment emscripten emscripten=4.0.9
  # Its Python, Node and clang must be found first.
  export PATH=$root/build/emscripten/bin:$PATH
}

# MinGW's ld and ar take minutes over each unoptimised program, so LLVM's stand in. Debian's g++
# ignores -fuse-ld, but looks for the linker's driver, collect2, in COMPILER_PATH.
use_llvm_for_mingw() {
  local dir=$ports/llvm-for-mingw
  require lld-19 llvm-19
  mkdir -p "$dir"
  printf '%s\n' '#!/bin/sh' 'exec ld.lld-19 "$@"' >"$dir/collect2"
  printf '%s\n' '#!/bin/sh' 'exec llvm-ar-19 "$@"' >"$dir/x86_64-w64-mingw32-ar"
  chmod +x "$dir"/*
  export COMPILER_PATH=$dir PATH=$dir:$PATH
}

use_wine() {
  require g++-mingw-w64-x86-64-posix wine wine64
  use_llvm_for_mingw
  # Wine reads file names in the encoding of the locale.
  export WINEPREFIX=$ports/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  [[ -d $WINEPREFIX ]] || wineboot --init >&2
}

# use_toolchain TARGET: installs it, and sets `machine_files` to Meson's options for it.
use_toolchain() {
  local kind=cross names=("$1") name
  unset CC CXX CC_LD CXX_LD CPPFLAGS CFLAGS CXXFLAGS LDFLAGS BOOST_ROOT PKG_CONFIG_PATH
  mkdir -p "$ports"
  case $1 in
    windows) use_wine ;;
    windows-dll) use_wine && names=(windows windows-dll) ;;
    arm64) require g++-aarch64-linux-gnu qemu-user ;;
    wasm32) use_emscripten ;;
    libc++) use_libcxx && kind=native ;;
  esac
  machine_files=()
  for name in "${names[@]}"; do machine_files+=("--$kind-file=$root/packaging/cross/$name.ini"); done
  provide_libraries "${names[0]}" "$kind"
}

# provide_libraries TARGET cross|native: makes a prefix that has Boost's headers, CLI11 and
# GoogleTest and nothing else of this machine's, and adds it to `machine_files`.
provide_libraries() {
  local prefix=$ports/$1-libraries
  if [[ ! -f $prefix/paths.ini ]]; then
    say "building GoogleTest for $1"
    rm -rf "$prefix"
    logged meson setup "$prefix/build" "$root/tools/lib/googletest" "${machine_files[@]}" \
      --buildtype=plain --prefix="$prefix" --libdir=lib
    logged meson install -C "$prefix/build"
    mkdir -p "$prefix/include"
    ln -s /usr/include/boost /usr/include/CLI "$prefix/include"
    printf '%s\n' 'Name: CLI11' 'Description: CLI11' "Version: $(pkg-config --modversion CLI11)" \
      "Cflags: -I$prefix/include" >"$prefix/lib/pkgconfig/CLI11.pc"
    printf '%s\n' '[binaries]' "pkgconfig = 'pkg-config'" '[properties]' "boost_root = '$prefix'" \
      "pkg_config_libdir = '$prefix/lib/pkgconfig'" >"$prefix/paths.ini"
  fi
  machine_files+=("--$2-file=$prefix/paths.ini")
}
