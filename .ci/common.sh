# shellcheck shell=bash
# What the scripts in this folder share.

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
