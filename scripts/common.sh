# shellcheck shell=bash
# What the scripts share. Source it from the top folder. It writes to standard error only.

install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  if ! command -v apt-get >/dev/null; then
    echo "That needs apt-get. Elsewhere than on Debian, install their equivalents and run CMake yourself."
    return 1
  fi
  ((EUID == 0)) || as_root=(sudo)
  # One broken source of somebody else's need not stop us; if it matters, the installation says so.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-remove --no-install-recommends "${missing[@]}"
} >&2

library_packages=(cppzmq-dev libboost-dev libcli11-dev libeigen3-dev libfmt-dev libhwy-dev liblz4-dev liblzf-dev
  libjs-three libnanoflann-dev libpcap0.8-dev libprotobuf-dev libpugixml-dev libspdlog-dev libspng-dev libsqlite3-dev
  libsvm-dev libsystemd-dev libturbojpeg0-dev libyaml-cpp-dev libyuv-dev libzstd-dev zlib1g-dev)
# For the teacher's module.
opencv_packages=(libopencv-dnn-dev libopencv-imgproc-dev)

# install_build_packages [MORE...]
install_build_packages() {
  install_missing cmake g++ ninja-build pkgconf protobuf-compiler "${library_packages[@]}" "$@"
}

install_test_packages() {
  install_build_packages libgmock-dev libgtest-dev librapidcheck-dev "${opencv_packages[@]}" \
    iproute2 python3-pip python3-protobuf python3-setuptools python3-wheel python3-zmq
}

# One a core, as far as the memory goes. CMAKE_BUILD_PARALLEL_LEVEL overrides it.
job_count() {
  local -r kib_per_job=$((1500 * 1024))
  local available_kib container_bytes jobs
  read -r _ available_kib _ < <(grep MemAvailable /proc/meminfo)
  container_bytes=$(grep -sx '[0-9]\+' /sys/fs/cgroup/memory.max) &&
    ((container_bytes / 1024 < available_kib)) && available_kib=$((container_bytes / 1024))
  jobs=$((available_kib / kib_per_job))
  ((jobs <= $(nproc))) || jobs=$(nproc)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 0 ? jobs : 1))}"
}

# configure FOLDER [CMAKE OPTION...]: a folder that is already configured keeps its generator.
configure() {
  CMAKE_GENERATOR=Ninja cmake -S . -B "$1" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release "${@:2}"
} >&2

# build FOLDER TARGET...
build() {
  cmake --build "$1" --parallel "$(job_count)" --target "${@:2}"
} >&2

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
  ctest --test-dir "$1" --parallel "$(job_count)" --output-on-failure --no-tests=error "${@:2}"
}

# make_packages FOLDER DESTINATION [CPACK OPTION...]
make_packages() {
  install_missing dpkg-dev file
  build "$1" packaged
  cpack --config "$1/CPackConfig.cmake" -B "$(realpath -m "$2")" "${@:3}"
  rm -r "$2/_CPack_Packages"
} >&2

# debian_root FOLDER_OR_TAR [MMDEBSTRAP OPTION...]: a new Debian 12 system, from the mirror that this machine uses.
debian_root() {
  local mirror
  # shellcheck disable=SC2016  # It is apt's variable.
  read -r mirror < <(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Codename: bookworm') || {
    echo "apt knows no mirror of Debian 12. Does 'apt-get update' help?"
    return 1
  }
  mmdebstrap --quiet "${@:2}" bookworm "$1" "$mirror"
} >&2

# configure_sanitized FOLDER SANITIZERS [CMAKE OPTION...]: with assertions on, and line numbers in reports.
configure_sanitized() {
  configure "$1" -DLOOKOUT_SANITIZE="$2" -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_CXX_FLAGS_DEBUG="-O1 -g1 -D_GLIBCXX_ASSERTIONS" "${@:3}"
}

# configure_with_clang FOLDER [CMAKE OPTION...]: under the address and undefined-behaviour sanitizers.
configure_with_clang() {
  install_missing clang-22 libclang-rt-22-dev lld-22 llvm-22
  configure_sanitized "$1" address,undefined -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld "${@:2}"
}
