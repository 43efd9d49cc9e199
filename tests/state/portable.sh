#!/usr/bin/env bash
# Checks that every compiler, level of optimisation and processor plays the showcase to the pinned hash.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../../tools/setup.sh"

HELP="usage: tests/state/portable.sh [--pin]

Builds the library with GCC and Clang at -O0 and -O3, with -ffast-math, and for ARM64, in build-portable/. The
builds play the showcase at each SIMD level, and go on from each other's snapshots. All must end with the hash in
tests/state/pinned.txt. It runs on x86-64 Debian.

--pin writes that file from one build, after a change to the simulation that was meant.
SILT_BUILD names a build by GCC at -O3, to use in place of making one.

Examples:
  tests/state/portable.sh
  tests/state/portable.sh --pin"
answer_options "$HELP" "$@"

HERE=$ROOT/tests/state
BUILDS=$ROOT/build-portable
SYSROOT=$BUILDS/sysroot

# Unpacks ARM64's libraries into a folder of our own, so that the system gains no second architecture.
fetch_sysroot() {
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
        -o Dir::State::Lists="$SYSROOT/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$SYSROOT/cache")
    mkdir -p "$SYSROOT"/{lists/partial,cache}
    (
        cd "$SYSROOT"
        "${apt[@]}" update || true
        "${apt[@]}" download libstb-dev libxxhash-dev libzstd-dev zlib1g-dev || fail "could not get ARM64's libraries"
        for package in ./*.deb; do
            dpkg-deb --extract "$package" .
        done
    )
    cat >"$SYSROOT/cross.ini" <<END
[binaries]
c = 'aarch64-linux-gnu-gcc'
ar = 'aarch64-linux-gnu-ar'
pkgconfig = 'pkg-config'

[properties]
sys_root = '$SYSROOT'
pkg_config_libdir = '$SYSROOT/usr/lib/aarch64-linux-gnu/pkgconfig'

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
}

# build NAME, such as gcc-O3: makes $BUILDS/NAME/portable.
build() {
    local folder=$BUILDS/$1 library=$BUILDS/$1 compiler=${1%-O*} level=${1#*-O} options=() linking=() log
    if [[ $compiler == arm64 ]]; then
        [[ -f $SYSROOT/cross.ini ]] || fetch_sysroot
        compiler=aarch64-linux-gnu-gcc
        options=(--cross-file "$SYSROOT/cross.ini")
        linking=(-static -L"$SYSROOT/usr/lib/aarch64-linux-gnu")
    fi
    # This build is what a game that wants speed at any price would ask for.
    [[ $1 != *-Ofast ]] || level=2 options=(-Dc_args='-Ofast -ffast-math -march=native')
    mkdir -p "$folder"
    [[ $1 == gcc-O3 ]] && library=${SILT_BUILD:-$library}
    [[ -f $library/build.ninja ]] ||
        CC=$compiler configure "$library" --werror -Dtools=disabled -Doptimization="$level" "${options[@]}"
    log=$(ninja -C "$library" src/libsilt.a) || fail "$1 does not build:"$'\n'"$log"
    "$compiler" -I"$ROOT/include" "$HERE"/{portable,showcase}.c "$library/src/libsilt.a" "${linking[@]}" \
        -lzstd -lz -lm -pthread -o "$folder/portable"
}

# run BUILD SIMD play|resume BUILD: the second build names the snapshot.
run() {
    local emulator=()
    if [[ $1 == arm64* ]]; then
        emulator=(qemu-aarch64)
    elif [[ $2 == avx2 ]] && ! grep -qw avx2 /proc/cpuinfo; then
        emulator=(qemu-x86_64 -cpu max)
    fi
    "${emulator[@]}" "$BUILDS/$1/portable" "$2" "$3" "$BUILDS/$4/halfway.silt"
}

# check BUILD SIMD play|resume BUILD
check() {
    local result
    result=$(run "$@")
    [[ $result == "$(<"$HERE/pinned.txt")" ]] || fail "$1 with $2 does not $3 to the pinned hash.
    it gives: $result
    pinned:   $(<"$HERE/pinned.txt")
If the simulation was meant to change, raise SIMULATION_REVISION and run this with --pin."
    echo "ok $*"
}

need_build_packages gcc
if [[ ${1:-} == --pin ]]; then
    build gcc-O3
    result=$(run gcc-O3 baseline play gcc-O3)
    echo "$result" | tee "$HERE/pinned.txt"
    exit
fi
(($# == 0)) || fail "there is no option $1"
[[ $(uname -m) == x86_64 ]] || fail "this needs an x86-64 machine"
need clang gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

for name in gcc-O3 gcc-O0 clang-O3 clang-O0 gcc-Ofast arm64-O3; do
    build $name
done
check gcc-O3 baseline play gcc-O3
check arm64-O3 baseline play arm64-O3 &
emulated=$!
check gcc-O0 avx2 play gcc-O0
check clang-O3 baseline play clang-O3
check gcc-Ofast baseline play gcc-Ofast
wait $emulated
check clang-O0 avx2 play clang-O0 &
slow=$!
check arm64-O3 baseline resume gcc-O3
wait $slow
check gcc-O3 avx2 resume arm64-O3
check clang-O3 avx2 resume gcc-O0
check gcc-O0 baseline resume clang-O3
check clang-O0 baseline resume arm64-O3
