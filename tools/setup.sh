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

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || fail "$* failed:"$'\n'"$output"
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
    gcc-mingw-w64-x86-64-posix) command -v x86_64-w64-mingw32-gcc-posix ;;
    wine64) [[ -x /usr/lib/wine/wine64 ]] || command -v wine64 ;;
    emscripten) command -v emcc ;;
    binaryen) command -v wasm-opt ;;
    node-typescript) command -v tsc ;;
    nodejs) command -v node ;;
    lld) command -v lld-link ;;
    dpkg-dev) command -v dpkg-source ;;
    mypy) /usr/bin/python3 -c 'import mypy' ;;
    python3-dev) /usr/bin/python3-config --includes ;;
    python3-venv) /usr/bin/python3 -c 'import ensurepip' ;;
    python3-build) /usr/bin/python3 -I -c 'import build.env' ;;
    libc6-dev) has_header stdio.h ;;
    libstb-dev) has_header stb/stb_image.h || pkg-config --exists stb || ! command -v apt-get ;; # or its wrap
    libchipmunk-dev) has_header chipmunk/chipmunk.h ;;
    zlib1g-dev) pkg-config --exists zlib ;;
    libyaml-dev) pkg-config --exists yaml-0.1 ;;
    libsdl2-dev) pkg-config --exists sdl2 ;;
    libcriterion-dev) pkg-config --exists criterion ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.asan*" ;;
    lib*-dev) pkg-config --exists "${1%-dev}" ;;
    python3-*) /usr/bin/python3 -c "import ${1#python3-}" ;;
    fonts-*) [[ -d /System/Library/Fonts || ${MSYSTEM:-} ]] || find /usr/share/fonts -name '*.ttf' | grep . ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# Prints a Debian package's name in Homebrew or MSYS2, or nothing if it has no counterpart there.
# foreign_name brew|msys2 PACKAGE
foreign_name() {
    case $1:$2 in
    brew:gcc | brew:libc6-dev | *:libstb-dev | *:fonts-*) ;; # Xcode, a wrap and the system give these
    msys2:libc6-dev) echo gcc ;;
    brew:libsdl2-dev) echo sdl2 ;;
    msys2:libsdl2-dev) echo SDL2 ;;
    *:ninja-build) echo ninja ;;
    *:pkg-config) echo pkgconf ;;
    *:zlib1g-dev) echo zlib ;;
    *:libxxhash-dev) echo xxhash ;;
    *:libzstd-dev) echo zstd ;;
    *:libcriterion-dev) echo criterion ;;
    *) echo "${2%-dev}" ;;
    esac
}

# advise_installing PACKAGE...: says how to get Debian's packages on a system without apt.
advise_installing() {
    local package names=() manager=brew command='brew install'
    if [[ ${MINGW_PACKAGE_PREFIX:-} ]]; then
        manager=msys2 command='pacman -S --needed'
    elif [[ $(uname) != Darwin ]]; then
        echo "install what your system calls these Debian packages, then run this again: $*"
        return
    fi
    for package in "$@"; do
        package=$(foreign_name $manager "$package")
        [[ -z $package ]] || names+=("${MINGW_PACKAGE_PREFIX:+$MINGW_PACKAGE_PREFIX-}$package")
    done
    ((${#names[@]})) || command='xcode-select --install'
    echo "run this, then try again: $command${names[*]:+ ${names[*]}}"
}

# install_packages PACKAGE...: installs them, or names them and exits.
install_packages() {
    local as_root=()
    command -v apt-get >/dev/null || fail "$(advise_installing "$@")"
    if (($(id -u) != 0)); then
        command -v sudo >/dev/null || fail "run this as root first: apt-get install $*"
        as_root=(sudo)
    fi
    echo "Installing $*"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
    # One dead source in the user's list fails the update, though the packages may still be had.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "$@" || fail "could not install these packages: $*"
}

# need PACKAGE...: installs those that are missing.
need() {
    local package missing=()
    for package in "$@"; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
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
