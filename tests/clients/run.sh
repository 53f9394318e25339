#!/usr/bin/env bash
# Tests bellek in the real Claude Code, Codex and Gemini CLI, against a scripted model on loopback.
#
#   tests/clients/run.sh [PYTEST ARGUMENTS]
#
#   BELLEK              the binary (default: build/bellek)
#   BELLEK_MODEL_DIR    a folder that holds the model already (default: bellek's own cache)
#   BELLEK_CLIENTS_DIR  where the clients are installed, once (about 800 MB)
#   PYTHON              an interpreter that has pytest
#
# Needs Linux, Node 20, git, unshare and ip.
set -euo pipefail

packages=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0)

here=$(cd "$(dirname "$0")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}
clients=$(realpath -m "${BELLEK_CLIENTS_DIR:-$cache/bellek-test-clients}")
models=$(realpath -m "${BELLEK_MODEL_DIR:-$cache/bellek/models}")
binary=$(realpath -e "${BELLEK:-$here/../../build/bellek}")
python=$("${PYTHON:-python3}" -c 'import sys; print(sys.executable)')

if [ "$(cat "$clients/pins" 2>/dev/null)" != "${packages[*]}" ]; then
  mkdir -p "$clients"
  npm install --prefix "$clients" --ignore-scripts --no-audit --no-fund "${packages[@]}" >&2
  echo "${packages[*]}" >"$clients/pins"
fi

namespaces=(--net --mount --pid --fork --kill-child --mount-proc)
[ "$(id -u)" = 0 ] || namespaces+=(--map-root-user)

# The clients see no network, no variable of the caller's and no machine-wide settings or sockets,
# and whatever they leave running ends with the namespace.
# shellcheck disable=SC2016  # the inner shell expands these
exec env -i PATH=/usr/bin:/bin:/usr/sbin:/sbin LANG=C.UTF-8 PYTHONDONTWRITEBYTECODE=1 \
  BELLEK="$binary" BELLEK_MODEL_DIR="$models" BELLEK_CLIENTS_DIR="$clients" NODE="$(command -v node)" \
  unshare "${namespaces[@]}" sh -ec '
    ip link set lo up
    for folder in /run /etc/claude-code /etc/codex /etc/gemini-cli; do
      [ ! -d "$folder" ] || mount -t tmpfs none "$folder"
    done
    "$@"' sh "$python" -m pytest -p no:cacheprovider "$here" "$@"
