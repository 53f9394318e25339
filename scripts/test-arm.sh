#!/bin/sh
# Cross-builds for aarch64 into build-arm and runs the unit tests under qemu. Needs Debian.
#
#   scripts/test-arm.sh             everything
#   scripts/test-arm.sh encoder     only the tests of the layers named
set -eu
cd "$(dirname "$0")/.."

build=$PWD/build-arm
root=$build/root
# The libraries of cmake/dependencies.cmake, and GoogleTest.
libraries="libcli11-dev libcmark-gfm-dev libexpected-dev libfmt-dev libgmock-dev libgtest-dev libhwy-dev
libmd-dev libpcre2-dev libsqlite3-dev libstemmer-dev libtomlplusplus-dev libutf8proc-dev libxxhash-dev
libyaml-cpp-dev nlohmann-json3-dev rapidjson-dev"

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_tools() {
  for tool in aarch64-linux-gnu-g++ qemu-aarch64 cmake ninja curl; do
    if ! command -v "$tool" >/dev/null; then
      as_root apt-get update
      as_root apt-get install -y --no-install-recommends g++-aarch64-linux-gnu qemu-user cmake ninja-build curl
      return
    fi
  done
}

# apt with this machine's sources, but for arm64 and with a state of its own.
arm_apt() {
  apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
    -o Dir::State="$build/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$build/apt" "$@"
}

unpack_libraries() {
  [ "$(cat "$root/libraries" 2>/dev/null)" != "$libraries" ] || return 0
  echo "Unpacking the arm64 libraries into $root"
  rm -rf "$root" "$build/apt"
  mkdir -p "$root" "$build/apt/lists/partial"
  arm_apt update
  # shellcheck disable=SC2086 # one word for each package
  (cd "$build/apt" && arm_apt download $libraries)
  for package in "$build"/apt/*.deb; do dpkg-deb --extract "$package" "$root"; done
  rm -rf "$build/apt"
  echo "$libraries" >"$root/libraries"
}

install_tools
unpack_libraries
cmake -S . -B "$build" -G Ninja --toolchain cmake/aarch64.cmake -DBELLEK_ARM_ROOT="$root"
[ $# -gt 0 ] || cmake --build "$build"
for layer in "$@"; do cmake --build "$build" --target "${layer}_test"; done
layers=$(echo "${*:-[a-z]+}" | tr ' ' '|')
ctest --test-dir "$build" --tests-regex "^($layers)\." --parallel "$(nproc)" --output-on-failure --no-tests=error
