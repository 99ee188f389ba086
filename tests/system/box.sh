# shellcheck shell=bash
# Boots a Debian folder under its own systemd, with no network, and runs commands in it.
# The caller sets `root` to the folder.

cgroup=$(findmnt --noheadings --types cgroup2 --output TARGET | head -1)/jarvis-test-$$
uid=1000

# It is built once, and again if the packages change.
make_box() {
  local mirror base=systemd-sysv,dbus,dbus-user-session,libpam-systemd,libasound2t64,libusb-1.0-0,espeak-ng,jq
  ! grep -qsxF $base "${root:?}/ready" || return 0
  rm -rf "$root"
  mkdir -p "$root/etc/dpkg/dpkg.cfg.d"
  echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/quick"
  # shellcheck disable=SC2016 # apt fills this in
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -1)
  debootstrap --variant=minbase --include=$base trixie "$root" ${mirror:+"$mirror"} >/dev/null
  printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
  add_packages "$root" pipewire pipewire-alsa wireplumber rtkit procps
  chroot "$root" useradd --uid $uid --shell /bin/bash user
  install -D /dev/null "$root/var/lib/systemd/linger/user"
  echo $base >"$root/ready"
}

# add_packages FOLDER PACKAGE...
add_packages() {
  chroot "$1" sh -c 'apt-get update -qq && apt-get install -qq --no-install-recommends "$@" && apt-get clean' \
    apt "${@:2}" &>"$1.log" || fail "cannot install packages; see $1.log"
}

# Arguments are options for systemd-nspawn. It gets a cgroup of its own, so the host needs no systemd.
boot_box() {
  rm -rf "${root:?}/home/user" "$root/var/log/journal"/*
  install -d -o $uid -g $uid "$root/home/user"
  mkdir "$cgroup"
  trap halt_box EXIT
  (
    echo $BASHPID >"$cgroup/cgroup.procs"
    exec unshare --cgroup --mount --pid --fork --kill-child --mount-proc sh -ec '
      mount -t cgroup2 cgroup2 /sys/fs/cgroup
      mount -t tmpfs tmpfs /run
      exec systemd-nspawn "$@"' nspawn --directory="$root" --boot --keep-unit --register=no \
      --private-network --link-journal=no --resolv-conf=off --console=passive "$@"
  ) </dev/null &>"$root.log" &
  launcher=$!
  within 60 in_box systemctl --quiet is-active user@$uid 2>/dev/null || fail "the box did not boot; see $root.log"
}

halt_box() {
  disown "$launcher"
  echo 1 >"$cgroup/cgroup.kill"
  within 10 grep -q 'populated 0' "$cgroup/cgroup.events"
  find "$cgroup" -depth -type d -delete
}

in_box() (
  init=$(pgrep --exact systemd --parent "$(pgrep --parent "$launcher")") || exit
  mkdir -p "$cgroup/payload/visitor"
  echo $BASHPID >"$cgroup/payload/visitor/cgroup.procs"
  exec nsenter --all --target "$init" env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "$@"
)

as_user() {
  in_box setpriv --reuid $uid --regid $uid --init-groups env -C /home/user HOME=/home/user \
    PATH=/home/user/.local/bin:/usr/bin XDG_RUNTIME_DIR=/run/user/$uid "$@"
}

# within SECONDS COMMAND...: tries the command until it succeeds.
within() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@"; do
    [ $SECONDS -lt $deadline ] || return 1
    sleep 0.1
  done
}

check() {
  local what=$1 printed=
  shift
  if "$@"; then echo "ok: $what"; else
    as_user journalctl --user -u jarvis --no-pager -n 30 >&2
    fail "not ok: $what${printed:+; it printed: $printed}"
  fi
}
prints() {
  printed=$("${@:2}" 2>&1) || true
  [[ $printed == *"$1"* ]]
}
