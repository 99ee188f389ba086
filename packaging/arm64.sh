# shellcheck shell=bash
# Source it, after common.sh, to build for arm64 on another machine.
# It sets `binaries` to the folder with the two programs, and `libraries` to that with what they link.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/jarvis-tests
target=aarch64-unknown-linux-gnu
install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross
rustup target add $target

# ALSA and libusb for arm64 are unpacked into a folder, which leaves this machine's architectures
# as they are.
sysroot=$cache/arm64
libraries=$sysroot/usr/lib/aarch64-linux-gnu
if [ ! -e "$libraries/pkgconfig/libusb-1.0.pc" ]; then
  rm -rf "$sysroot"
  install -D /dev/null "$sysroot/status"
  mkdir -p "$sysroot/lists/partial"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::Cache=$sysroot"
    -o "Dir::State::Lists=$sysroot/lists" -o "Dir::State::Status=$sysroot/status")
  "${apt[@]}" update
  runtime=$(dpkg-query --show --showformat='${Depends}' libasound2-dev | cut -d' ' -f1)
  # libusb needs libudev, which on Debian 13 needs libcap.
  (cd "$sysroot" && "${apt[@]}" download libasound2-dev "$runtime" libusb-1.0-0-dev libusb-1.0-0 libudev1 libcap2)
  # Debian 12's packages have some of their files in /lib.
  mkdir -p "$sysroot/usr/lib"
  ln -s usr/lib "$sysroot/lib"
  for package in "$sysroot"/*.deb; do
    dpkg --fsys-tarfile "$package" | tar --extract --keep-directory-symlink --directory "$sysroot"
  done
  # The package's own link may be absolute, and so lead out of the folder.
  ln -sf libusb-1.0.so.0 "$libraries/libusb-1.0.so"
fi

export CARGO_TARGET_DIR=$cache/arm64-build PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$libraries/pkgconfig
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS=-Clink-arg=-Wl,-rpath-link,$libraries
cargo build --release --locked --target $target
# shellcheck disable=SC2034 # for the caller
binaries=$CARGO_TARGET_DIR/$target/release
