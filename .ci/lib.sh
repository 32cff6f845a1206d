# shellcheck shell=bash
# Functions that the project's scripts share. They work from any folder.

set -euo pipefail
shopt -s inherit_errexit

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/xlawire
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# A relative corpus folder must survive the changes of folder that scripts and CTest make.
if [[ -n ${XLAWIRE_CORPUS:-} ]]; then XLAWIRE_CORPUS=$(realpath -e "$XLAWIRE_CORPUS"); fi

tool_packages=(libcli11-dev zlib1g-dev)
reference_packages=(libprotobuf-dev protobuf-compiler)
test_packages=("${tool_packages[@]}" "${reference_packages[@]}" libgtest-dev libgmock-dev
  python3-numpy)
bench_packages=("${reference_packages[@]}" libbenchmark-dev python3
  nanopb libnanopb-dev python3-protobuf libprotozero-dev)
clang_packages=(clang-19 libclang-rt-19-dev)

fail() {
  echo "error: $*" >&2
  exit 1
}

# install_packages PACKAGE...: installs the Debian packages that are missing.
install_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if ! command -v dpkg-query >/dev/null; then
    echo "Not a Debian system; assuming that these are installed: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}" >&2
  "${apt[@]}" update </dev/null >&2
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >/dev/null
}

# conda_environment NAME SPEC...: prints the folder of a conda-forge environment that holds the
# packages, after creating it if need be.
conda_environment() {
  local prefix=$cache/$1
  shift
  if [[ $(cat "$prefix/.specs" 2>/dev/null) != "$*" ]]; then
    command -v micromamba >/dev/null ||
      fail "micromamba is not on PATH; it is needed to install $* from conda-forge"
    echo "Installing $* in $prefix" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" >&2
    echo "$*" >"$prefix/.specs"
  fi
  echo "$prefix"
}

jax_environment() { conda_environment jax jax=0.10.2 'jaxlib=0.10.2=cpu*'; }
protobuf35_environment() { conda_environment protobuf35 libprotobuf=7.35.1; }

# configure NAME CMAKE_OPTION...: configures the project in the folder build-NAME.
configure() {
  install_packages g++ cmake ninja-build
  cmake -S "$root" -B "$root/build-$1" -G Ninja --log-level=WARNING "${@:2}" >/dev/null
}

# configure_sanitizers CMAKE_OPTION...: configures the tests with AddressSanitizer and UBSan.
configure_sanitizers() {
  install_packages "${clang_packages[@]}" "${test_packages[@]}"
  configure sanitizers -DCMAKE_CXX_COMPILER=clang++-19 -DXLAWIRE_BUILD_TESTS=ON \
    -DCMAKE_BUILD_TYPE=None "$@" \
    -DCMAKE_CXX_FLAGS='-gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all'
}

# build NAME [TARGET...]: builds the targets, or everything, in build-NAME.
build() {
  (cd "$root/build-$1" && ninja -j "$jobs" "${@:2}" >&2)
}

# run_tests NAME [CTEST_OPTION...]: runs the tests of build-NAME.
run_tests() {
  ctest --test-dir "$root/build-$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
}

# sources FIND_TEST...: prints the project's own files that match, each ended by a zero byte.
sources() {
  find "$root" \( -path "$root/build*" -o -name .git \) -prune -o -type f \( "$@" \) -print0
}

# run_suites SCRIPT...: runs every script, prints the time of each, and fails if one did.
run_suites() {
  local suite start verdict summary=() status=0
  cd "$root"
  for suite; do
    echo "=== $suite"
    start=$SECONDS verdict=passed
    "$suite" || verdict=FAILED status=1
    summary+=("$(printf '%-28s %s %5d s' "$suite" "$verdict" $((SECONDS - start)))")
    echo "=== ${summary[-1]}"
  done
  printf '%s\n' '' "${summary[@]}"
  return $status
}
