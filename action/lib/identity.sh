# shellcheck shell=bash
# What a release and the Action must agree on. Each function runs in the root of a checkout.

package_version() {
  sed -n '/^\[package\]/,/^$/s/^version = "\(.*\)"$/\1/p' Cargo.toml
}

archive_name() {
  echo "skill-lint-$1.tar.gz"
}

# A hash of all that the binary is made from. The version alone does not tell a release from the commits after it.
source_id() {
  local inputs=(Cargo.toml Cargo.lock build.rs src rules web/node web/src) setting
  # Cargo and rustup obey these wherever a checkout has them.
  for setting in .cargo rust-toolchain rust-toolchain.toml; do
    if [ -e "$setting" ]; then inputs+=("$setting"); fi
  done
  find "${inputs[@]}" -type f | LC_ALL=C sort | tr '\n' '\0' | sha256_lines | sed 's/ \*/  /' | sha256
}

# The SHA-256 of standard input.
sha256() {
  "${sha256_command[@]}" | cut -c1-64
}

sha256_lines() {
  xargs -0 "${sha256_command[@]}"
}

# Older macOS has only shasum.
if command -v sha256sum >/dev/null; then sha256_command=(sha256sum); else sha256_command=(shasum -a 256); fi
