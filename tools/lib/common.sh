# shellcheck shell=bash source-path=SCRIPTDIR
# What the scripts in tools/ and .ci/ share. One of them starts like this:
#
#   source "$(dirname "$(readlink -f "$0")")/lib/common.sh"
#   require "${build_packages[@]}" libbenchmark-dev
#   configure bench --buildtype=release -Dbenchmarks=enabled
#   build bench
#
# All of it writes to standard error, and none of it changes the working directory.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)

say() { printf 'tarn: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

source "$root/tools/lib/packages.sh"
source "$root/tools/lib/build.sh"
