# shellcheck shell=bash
# What the tests in an emulated guest share. Source it after common.sh. What is put in $root is the guest's.

if [[ $(uname -m) != x86_64 ]]; then
  echo "The guest is x86-64, so this test is skipped here."
  exit 0
fi
install_missing cpio kmod qemu-system-x86

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
mkdir -p "$root/modules"

# Unpacks Debian's kernel and its media drivers into $kernel, once.
fetch_kernel() {
  local package
  package=$(apt-cache depends linux-image-amd64 | awk '/Depends/ { print $2 }')
  kernel_version=${package#linux-image-}
  kernel=$PWD/build/$package
  [[ ! -d $kernel ]] || return 0

  mkdir "$work/kernel"
  if ! (cd "$work" && apt-get download -qq "$package"); then
    echo "Cannot fetch Debian's kernel package. Does 'apt-get update' help?" >&2
    return 1
  fi
  dpkg-deb --fsys-tarfile "$work"/linux-image-*.deb |
    tar -x -C "$work/kernel" --wildcards './boot/vmlinuz-*' '*/drivers/media/*'
  /sbin/depmod --basedir "$work/kernel" "$kernel_version" 2>/dev/null
  mv "$work/kernel" "$kernel"
}

# run_guest KERNEL_ARGUMENTS [QEMU OPTION...]: $root is laid over whatever $work/initrd holds already.
# The `vivid` camera driver and what it needs are in /modules, listed in /modules/order.
run_guest() {
  local module
  fetch_kernel
  /sbin/modprobe --dirname "$kernel" --set-version "$kernel_version" --show-depends vivid | while read -r _ module _; do
    cp "$module" "$root/modules"
    basename "$module"
  done >"$root/modules/order"
  (cd "$root" && find . | cpio --create --format newc --owner 0:0 --quiet) >>"$work/initrd"

  # On a busy computer the kernel's check of its timer fails, and it panics.
  # qemu's own status says nothing of the guest's.
  timeout 600 qemu-system-x86_64 -accel tcg -cpu Nehalem -m 1536 -display none -serial stdio -no-reboot -nic none \
    -kernel "$kernel/boot/vmlinuz-$kernel_version" -initrd "$work/initrd" \
    -append "console=ttyS0 quiet panic=-1 no_timer_check $1" "${@:2}" </dev/null | tee "$work/log"
  grep -aq '^The guest passed' "$work/log"
}
