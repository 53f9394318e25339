name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The real clients need a network namespace, so they run on Linux alone, as do the linters.
          - { os: ubuntu-26.04, checks: .ci/run }
          - { os: macos-15, checks: ./dev test && ./dev run }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the evaluation's tasks are on an earlier tree
      - uses: actions/cache@v4
        with:
          path: ~/.cache
          key: ${{ matrix.os }}-${{ github.sha }}
          restore-keys: ${{ matrix.os }}-
      - name: Allow user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Keep the compiler's cache with the others
        run: echo "CCACHE_DIR=$HOME/.cache/ccache" >>"$GITHUB_ENV"
      - run: ${{ matrix.checks }}
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: bellek-${{ matrix.os }}
          path: build/bellek-*.tar.gz
