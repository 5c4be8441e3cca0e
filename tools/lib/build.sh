# shellcheck shell=bash disable=SC2154  # root comes from common.sh
# Configures and builds under build/. Source common.sh, not this.

# logged COMMAND...: shows its output only if it fails, and then exits.
logged() {
  local log
  if log=$("$@" 2>&1); then return; fi
  printf '%s\n' "$log" >&2
  die "this failed: $*"
}

# configure NAME [MESON_OPTION...]: makes build/NAME a build directory with exactly these options.
# It starts afresh when they, the compiler, its flags or the place of the sources have changed.
configure() {
  local dir=$root/build/${1:?} settings
  shift
  # C and C++ must come from one compiler, or their sanitizers do not link.
  if [[ -z ${CC:-} && ${CXX:-} == *clang++* ]]; then local -x CC=${CXX/clang++/clang}; fi
  settings=$(printf '%s\n' "$root" "${CC:-}" "${CXX:-}" "${CPPFLAGS:-}" "${CXXFLAGS:-}" "${BOOST_ROOT:-}" "$@")
  if [[ -f $dir/build.ninja && $(cat "$dir/settings" 2>/dev/null) == "$settings" ]]; then return; fi
  say "configuring ${dir#"$root"/}"
  rm -rf "$dir"
  logged meson setup "$dir" "$root" "$@"
  printf '%s\n' "$settings" >"$dir/settings"
}

# packages_in NAME...: the Meson option with which pkg-config also searches those of the conda-forge
# environments build/NAME that are installed.
packages_in() {
  local name folders=${PKG_CONFIG_PATH:-}
  for name in "$@"; do
    if [[ -d $root/build/$name/lib/pkgconfig ]]; then
      folders+=${folders:+:}$root/build/$name/lib/pkgconfig
    fi
  done
  printf '%s\n' "-Dpkg_config_path=${folders//:/,}"
}

# configure_tests NAME [MESON_OPTION...]: for the quickest build of the tests. It has no optimisation
# and no debug information, and each program is one translation unit.
configure_tests() {
  configure "$1" --buildtype=plain -Dunity=on -Dunity_size=100 \
    -Dtests=enabled -Dtools=enabled -Dbenchmarks=disabled "${@:2}"
}

# build NAME [TARGET...]: builds these Ninja targets (paths under build/NAME), or all.
build() {
  local dir=$root/build/${1:?}
  shift
  ninja -C "$dir" "$@" >&2
}

# build_tools TARGET...: builds these programs in build/release.
build_tools() {
  configure release --buildtype=release -Dunity=on -Dunity_size=12 \
    -Dtests=disabled -Dbenchmarks=disabled -Dtools=enabled "$(packages_in arrow)"
  build release "$@"
}

# run_tool TARGET [ARGUMENT...]: builds that program, and becomes it.
run_tool() {
  build_tools "$1"
  exec "$root/build/release/$1" "${@:2}"
}

# run_tests NAME [MESON_TEST_ARGUMENT...]: builds what the tests need, and runs them.
run_tests() {
  local dir=$root/build/${1:?}
  shift
  rm -f "$dir/meson-logs/testlog.json"
  meson test -C "$dir" --print-errorlogs "$@"
}

# count_tests NAME...: prints "N passed, N failed" for the last run in these builds.
count_tests() { python3 "$root/tools/lib/count_tests.py" "${@/#/$root/build/}"; }
