# shellcheck shell=bash
# What the scripts share: installing missing packages, and configuring a build. Source it.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # for the scripts that source this
BUILD=${SILT_BUILD:-$ROOT/build}

# Packages go by their Debian names.
BUILD_PACKAGES=(gcc libc6-dev meson ninja-build pkg-config
    libstb-dev zlib1g-dev libpng-dev libxxhash-dev libzstd-dev libyaml-dev libsdl2-dev)

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# answer_options HELP [ARGUMENT...]: exits if the first argument is --help or --version.
answer_options() {
    case ${2:-} in
    -h | --help) echo "$1" ;;
    --version) echo "silt $(project_version)" ;;
    *) return 0 ;;
    esac
    exit 0
}

project_version() {
    sed -n "s/^  version: '\(.*\)',\$/\1/p" "$ROOT/meson.build"
}

has_header() {
    echo "#include <$1>" | "${CC:-cc}" -E -x c -
}

# Looks for what a package gives, not for the package, so that it works however that was installed.
has_package() {
    case $1 in
    gcc) command -v "${CC:-cc}" ;;
    ninja-build) command -v ninja ;;
    llvm) command -v llvm-symbolizer ;;
    xvfb) command -v xvfb-run ;;
    qemu-user) command -v qemu-aarch64 ;;
    gcc-aarch64-linux-gnu) command -v aarch64-linux-gnu-gcc ;;
    libc6-dev-arm64-cross) CC=aarch64-linux-gnu-gcc has_header stdio.h ;;
    libc6-dev) has_header stdio.h ;;
    libstb-dev) has_header stb/stb_image.h || pkg-config --exists stb ;;
    libchipmunk-dev) has_header chipmunk/chipmunk.h ;;
    zlib1g-dev) pkg-config --exists zlib ;;
    libyaml-dev) pkg-config --exists yaml-0.1 ;;
    libsdl2-dev) pkg-config --exists sdl2 ;;
    libcriterion-dev) pkg-config --exists criterion ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.asan*" ;;
    lib*-dev) pkg-config --exists "${1%-dev}" ;;
    python3-*) /usr/bin/python3 -c "import ${1#python3-}" ;;
    fonts-*) [[ -d /System/Library/Fonts ]] || find /usr/share/fonts -name '*.ttf' | grep . ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# need PACKAGE...: installs those that are missing, or names them and exits.
need() {
    local package missing=() as_root=()
    for package in "$@"; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    command -v apt-get >/dev/null ||
        fail "install what your system calls these Debian packages, then run this again: ${missing[*]}"
    if (($(id -u) != 0)); then
        command -v sudo >/dev/null || fail "run this as root first: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
    # One dead source in the user's list fails the update, though the packages may still be had.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" ||
        fail "could not install these packages: ${missing[*]}"
}

need_build_packages() {
    need "${BUILD_PACKAGES[@]}" "$@"
}

# configure DIRECTORY [OPTION...]: sets a build up, or looks again for the libraries of an old one.
configure() {
    local directory=$1 log
    shift
    [[ -f $directory/build.ninja ]] && set -- --reconfigure "$@"
    log=$(meson setup "$@" "$directory" "$ROOT" 2>&1) || fail "meson could not set up $directory:"$'\n'"$log"
}
