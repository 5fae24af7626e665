# shellcheck shell=bash
# What the scripts that build for ARM share. Source it after common.sh.

sysroot=$PWD/build-sysroot

# make_sysroot [MORE...]: unpacks the arm64 libraries, unless they are all there.
make_sysroot() {
  local packages had archive list
  had=$(cat "$sysroot/packages" 2>/dev/null) || true
  # shellcheck disable=SC2086,SC2154  # It is a list of words; common.sh names the libraries.
  packages=$(printf '%s\n' $had libstdc++-12-dev libgmock-dev librapidcheck-dev "${library_packages[@]}" "$@" | sort -u)
  [[ $packages != "$had" ]] || return 0

  rm -rf "$sysroot"
  debian_root "$sysroot" --variant=extract --architectures=arm64 --include="${packages//$'\n'/,}" \
    --skip=essential/unlink,cleanup/apt/cache
  # An absolute link would lead to this machine's own libraries.
  # shellcheck disable=SC2016
  find "$sysroot" -type l -lname '/*' -exec sh -c 'ln -sfnr "$0$(readlink "$1")" "$1"' "$sysroot" {} \;
  # Here dpkg-shlibdeps finds which package has which library, and since which version.
  mkdir "$sysroot/DEBIAN"
  for archive in "$sysroot"/var/cache/apt/archives/*.deb; do
    for list in shlibs symbols; do
      dpkg-deb --info "$archive" "$list" >>"$sysroot/DEBIAN/$list" 2>/dev/null || true
    done
    rm "$archive"
  done
  echo "$packages" >"$sysroot/packages"
}

# configure_arm64 [MORE LIBRARIES...]
configure_arm64() {
  install_missing cmake g++-aarch64-linux-gnu mmdebstrap ninja-build pkgconf protobuf-compiler qemu-user
  make_sysroot "$@"
  configure build-arm64 --toolchain toolchains/aarch64-linux-gnu.cmake
}
