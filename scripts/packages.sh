# shellcheck shell=sh
# The system packages that each job needs, and how to install them. Sourced by ./dev and test-arm.sh.

# The libraries of cmake/dependencies.cmake.
debian_libraries="libcli11-dev libcmark-gfm-dev libexpected-dev libfmt-dev libhwy-dev libmd-dev libpcre2-dev
libsqlite3-dev libstemmer-dev libtomlplusplus-dev libutf8proc-dev libxxhash-dev libyaml-cpp-dev
nlohmann-json3-dev rapidjson-dev"
debian_test_libraries="libgmock-dev libgtest-dev"

# Names a package only if its program is missing, since people often have their own Node or Python.
unless_found() {
  command -v "$1" >/dev/null || echo "$2"
}

debian_packages() {
  case $1 in
    build) echo "g++ cmake ninja-build ccache git curl ca-certificates $debian_libraries $(unless_found npm npm)" ;;
    test) echo "$debian_test_libraries strace zsh fish mandoc $(unless_found google-chrome chromium)" ;;
    python) python3 -c 'import ensurepip' 2>/dev/null || echo python3-venv ;;
    lint) echo clang-format-22 clang-tidy-22 shellcheck ;;
    clients) echo iproute2 util-linux ;;
    stress) echo clang-19 libclang-rt-19-dev ;;
    bench) echo time ;;
    arm) echo g++-aarch64-linux-gnu qemu-user cmake ninja-build curl "$(unless_found npm npm)" ;;
  esac
}

homebrew_packages() {
  case $1 in
    build)
      echo cmake ninja ccache cli11 cmark-gfm tl-expected fmt highway libmd pcre2 snowball tomlplusplus utf8proc \
        xxhash yaml-cpp nlohmann-json rapidjson "$(unless_found npm node)"
      ;;
    test) echo googletest fish ;;
    python) unless_found python3 python ;;
    lint) echo llvm@22 shellcheck ;;
  esac
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# need JOB installs what JOB lacks, with apt or Homebrew. Elsewhere CMake names what is missing.
# shellcheck disable=SC2086 # one word for each package
need() {
  if command -v apt-get >/dev/null; then
    wanted=$(debian_packages "$1")
    [ -n "$wanted" ] || return 0
    statuses=$(dpkg-query -W -f '${db:Status-Status}\n' $wanted 2>&1 | sort -u) || true
    [ "$statuses" != installed ] || return 0
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $wanted >&2
  elif command -v brew >/dev/null; then
    wanted=$(homebrew_packages "$1")
    [ -z "$wanted" ] || brew list $wanted >/dev/null 2>&1 || brew install $wanted >&2
  fi
}

# From version 21 on clang-tidy skips the system's headers, which makes it several times faster.
llvm_tool() {
  command -v "$1-22" || echo "$(brew --prefix llvm@22)/bin/$1"
}
