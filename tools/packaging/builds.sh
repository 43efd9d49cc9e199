# shellcheck shell=bash
# The cross builds that the packages and their tests share. Source it.
# shellcheck source=tools/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"
PORTS=$ROOT/build-packages
# shellcheck source=tools/packaging/sources.sh
source "$ROOT/tools/packaging/sources.sh"

MAX_COMPILE_SECONDS=300
LIBRARY_WRAPS=(zlib zstd xxhash stb)
SANDBOX_WRAPS=("${LIBRARY_WRAPS[@]}" libyaml libpng sdl2)

# set_up_cross NAME [OPTION...]
set_up_cross() {
    need_sources "${SANDBOX_WRAPS[@]}"
    [[ -f $PORTS/$1/build.ninja ]] ||
        configure "$PORTS/$1" --cross-file "$ROOT/tools/packaging/$1.ini" --wrap-mode=forcefallback \
            -Dtools=enabled -Dsandbox=enabled "${@:2}"
}

set_up_windows() {
    need meson ninja-build gcc-mingw-w64-x86-64-posix
    set_up_cross windows --prefix=/ --libdir=lib
}

set_up_web() {
    need meson ninja-build emscripten
    # Debian's Emscripten looks for its Node modules only here.
    export NODE_PATH=/usr/share/nodejs${NODE_PATH:+:$NODE_PATH}
    # It starts Python for each file, which a version manager's shim makes much slower.
    export EMSDK_PYTHON=${EMSDK_PYTHON:-/usr/bin/python3}
    set_up_cross web
}

# compile NAME TARGET...: shows only what the compiler has to say. Clang 14 can loop for ever on vector code for
# WebAssembly, so each compiler has a limit on its processor time.
compile() {
    echo "Compiling in $PORTS/$1"
    (ulimit -t $MAX_COMPILE_SECONDS && ninja -C "$PORTS/$1" "${@:2}") |
        sed -E '/^(\[[0-9]+\/[0-9]+\] |ninja: (Entering|no work))/d'
}

# Makes `wine` run quietly and reliably, with a Windows of its own and with file names in UTF-8.
set_up_wine() {
    need wine wine64
    export WINEPREFIX=$PORTS/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;winedbg.exe=' LC_ALL=C.UTF-8
    export SYSTEM_WINE=${SYSTEM_WINE:-$(command -v wine)}
    mkdir -p "$PORTS/bin"
    ln -sf "$ROOT/tools/packaging/wine.sh" "$PORTS/bin/wine"
    PATH=$PORTS/bin:$PATH
}

# gather_typescript FOLDER: puts the written and the generated modules of the JavaScript package together.
gather_typescript() {
    mkdir -p "$1"
    cp "$ROOT"/bindings/js/{src/*.ts,tsconfig.json} "$PORTS"/web/bindings/js/{api,lowlevel}.ts "$1"
}
