#!/bin/sh
# demo.sh BELLEK: indexes examples/shop in a scratch folder and asks it two questions.
# It touches no client's settings; only the model is kept, in bellek's cache.
set -eu
bellek=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/../examples/shop" "$scratch/shop"
cd "$scratch/shop"

show() {
  printf '\n$ bellek'
  for word in "$@"; do
    case $word in *" "*) printf ' "%s"' "$word" ;; *) printf ' %s' "$word" ;; esac
  done
  echo
  XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch "$bellek" "$@"
}

show init --no-hooks
show retrieve --limit 1 "why do users get logged out at random?"
show retrieve --limit 1 "müşteriden iki kez ödeme alınmış"
printf '\nTo use it in your own project, run there: %s init\n' "$bellek"
