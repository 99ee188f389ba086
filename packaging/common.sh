# shellcheck shell=bash
# What the installer and the test commands share.

step() { printf '\n== %s\n' "$*"; }

fail() {
  echo "$0: $*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "sudo is missing, so run this as root and try again: $*"
  fi
}

has_package() {
  [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# Asks for a password only if something is missing.
install_packages() {
  command -v apt-get >/dev/null || fail "this needs apt; docs/install.md lists the steps for other systems"
  local package missing=()
  for package; do has_package "$package" || missing+=("$package"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

rust_version() { sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml; }

# Installs what a build needs. Debian's own Rust is too old, so a missing one comes from rustup.
prepare_build() {
  install_packages build-essential pkg-config libasound2-dev libusb-1.0-0-dev ca-certificates curl espeak-ng
  PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  local have
  have=$(rustc --version 2>/dev/null | cut -d' ' -f2) || true
  if dpkg --compare-versions "${have:-0}" ge "$(rust_version)"; then return; fi

  step "Installing Rust $(rust_version) with rustup"
  PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  if ! command -v rustup >/dev/null; then
    curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain none
  fi
  RUSTUP_TOOLCHAIN=$(rust_version)
  export RUSTUP_TOOLCHAIN
  rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
}
