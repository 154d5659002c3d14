# shellcheck shell=bash
# What the scripts in this folder share.

# shellcheck disable=SC2034 # The other scripts read it.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/skill-lint-ci

step() {
  echo "== $* (at ${SECONDS}s)"
  "$@"
}

# require_programs PROGRAM:PACKAGE...: installs the Debian package of each program that is missing.
require_programs() {
  local pair packages=() as_root=()
  for pair; do
    command -v "${pair%:*}" >/dev/null || packages+=("${pair#*:}")
  done
  ((${#packages[@]} > 0)) || return 0

  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
}

# provide FOLDER CONTENTS INSTALLER [ARGUMENT]: fills a folder, unless a finished run has put the same there.
provide() {
  [[ -f $1/.provided && $(<"$1/.provided") == "$2" ]] && return
  rm -rf "$1"
  step "$3" "$1" "${4-$2}"
  echo "$2" >"$1/.provided"
}

install_conda() {
  local packages
  read -ra packages <<<"$2"
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${packages[@]}"
}

install_venv() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --requirement "$2"
}

install_node_modules() {
  npm ci --prefix "${1%/*}" --ignore-scripts --no-audit --no-fund
}
