#!/usr/bin/env bash
# The long forms of the tests of faults, for Linux. ./dev runs this, with PYTHON set and build/ ready.
#
#   stress.sh [crowd] [crashes] [damage] [fuzz] [threads]    all by default
#
#   FUZZ_SECONDS  for each fuzz target; 60 by default
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
cd "$root"

long() {
  BELLEK_STRESS=1 BELLEK=$root/build/bellek "$PYTHON" -m pytest -q -rP "$@"
}

# sanitised FOLDER COMPILER FLAGS TARGET... The grammars are C and not ours, so they are left as they are.
sanitised() {
  cmake -S . -B "$1" -G Ninja -DCMAKE_CXX_COMPILER="$2" -DCMAKE_BUILD_TYPE=Sanitised \
    -DCMAKE_C_FLAGS="-O3 -DNDEBUG" -DCMAKE_CXX_FLAGS="-O1 -g1 -w -DNDEBUG $3" >/dev/null
  cmake --build "$1" --target "${@:4}"
}

fuzz() {
  local flags="-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
  sanitised build-fuzz clang++-19 "$flags -fsanitize-ignorelist=$root/tests/fuzz/ignored.txt" fuzzer
  local failed=0
  local fuzzer=$root/build-fuzz/tests/fuzz/fuzzer
  cd build-fuzz
  for target in $("$fuzzer"); do
    mkdir -p "corpus/$target"
    FUZZ_TARGET=$target FUZZ_CORPUS=corpus/$target "$fuzzer" "corpus/$target" -max_len=16384 -timeout=10 \
      -max_total_time="${FUZZ_SECONDS:-60}" -artifact_prefix="$target-" 2>"$target.log" || {
      tail -n 60 "$target.log"
      failed=1
    }
    echo "$target: $(tail -n 1 "$target.log")"
  done
  cd ..
  return $failed
}

# The encoder's team, the indexer, the map's parsers and the history's readers all run in these.
threads() {
  sanitised build-threads g++ -fsanitize=thread bellek
  BELLEK=$root/build-threads/bellek "$PYTHON" -m pytest -q tests/binary/test_{map,history}.py \
    tests/binary/test_retrieve.py::test_a_hit_points_at_its_passage
}

[ $# -gt 0 ] || set -- crowd crashes damage fuzz threads
for part in "$@"; do
  case $part in
    crowd) long tests/binary/test_crowd.py ;;
    crashes | damage) long -n auto "tests/binary/test_$part.py" ;;
    fuzz) fuzz ;;
    threads) threads ;;
    *)
      echo "no part is named $part" >&2
      exit 2
      ;;
  esac
done
