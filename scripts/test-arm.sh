#!/bin/sh
# Cross-builds for aarch64 into build-arm and runs the unit tests under qemu. Needs Debian.
#
#   scripts/test-arm.sh             everything
#   scripts/test-arm.sh encoder     only the tests of the layers named
set -eu
cd "$(dirname "$0")/.."

build=$PWD/build-arm
root=$build/root
# shellcheck source=scripts/packages.sh
. scripts/packages.sh
libraries="$debian_libraries $debian_test_libraries"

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

need arm
unpack_libraries
cmake -S . -B "$build" -G Ninja --toolchain cmake/aarch64.cmake -DBELLEK_ARM_ROOT="$root"
[ $# -gt 0 ] || cmake --build "$build"
for layer in "$@"; do cmake --build "$build" --target "${layer}_test"; done
layers=$(echo "${*:-[a-z]+}" | tr ' ' '|')
# One test has a shell start it again, and a shell does not know to use qemu.
# A Cortex-A72 has NEON and little else, so a newer instruction would fail the tests.
QEMU_CPU=cortex-a72 ctest --test-dir "$build" --tests-regex "^($layers)\." --exclude-regex HeadlessByTheirCommandLines \
  --parallel "$(nproc)" --output-on-failure --no-tests=error
# And the encoder again where there is a dot product.
echo encoder | grep -Eqx "$layers" || exit 0
QEMU_CPU=neoverse-n1 ctest --test-dir "$build" --tests-regex '^encoder\.' --parallel "$(nproc)" --output-on-failure
