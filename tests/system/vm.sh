# shellcheck shell=bash
# Boots the box's Debian under qemu, on Debian's own kernel, with no network.
# The caller sets `root` as for box.sh, and `vm` to a folder for the kernel and the disks.

# It is built once, and again if the box or the packages change.
make_vm() {
  local packages=(linux-image-amd64 initramfs-tools udev alsa-utils util-linux-extra bubblewrap) copy=${vm:?}/root
  make_box
  ! grep -qsxF "$(<"${root:?}/ready") ${packages[*]}" "$vm/ready" || return 0
  rm -rf "$vm"
  mkdir -p "$vm"
  cp -a "$root" "$copy"
  install -D /dev/stdin "$copy/etc/initramfs-tools/conf.d/small" <<<$'MODULES=list\nRESUME=none'
  install -D /dev/stdin "$copy/usr/share/initramfs-tools/modules.d/disk" <<<$'virtio_pci\nvirtio_blk\next4'
  add_packages "$copy" "${packages[@]}"
  mv "$copy"/boot/vmlinuz-* "$vm/kernel"
  mv "$copy"/boot/initrd.img-* "$vm/initrd"
  mkfs.ext4 -q -d "$copy" "$vm/system.img" 2G >/dev/null
  rm -rf "$copy"
  echo "$(<"$root/ready") ${packages[*]}" >"$vm/ready"
}

# run_vm FOLDER SCRIPT: mounts a copy of the folder on /opt, runs /opt/SCRIPT as root, and powers
# off. What the script writes to /dev/ttyS1 is printed, and the console goes to $vm/console.log.
run_vm() {
  rm -f "${vm:?}/opt.img"
  mkfs.ext4 -q -d "$1" "$vm/opt.img" 2G >/dev/null
  timeout "${VM_SECONDS:-600}" qemu-system-x86_64 -accel tcg -cpu max -m 1536 -nodefaults -display none -no-reboot \
    -serial "file:$vm/console.log" -serial stdio \
    -audiodev none,id=nothing -device ES1370,audiodev=nothing \
    -drive "file=$vm/system.img,format=raw,if=virtio,snapshot=on" \
    -drive "file=$vm/opt.img,format=raw,if=virtio" \
    -kernel "$vm/kernel" -initrd "$vm/initrd" \
    -append "root=/dev/vda rw console=ttyS0 quiet panic=-1 mitigations=off fsck.mode=skip \
      systemd.mount-extra=/dev/vdb:/opt systemd.run=/opt/$2 \
      systemd.run_success_action=poweroff-immediate systemd.run_failure_action=poweroff-immediate" </dev/null
}
