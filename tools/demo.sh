#!/usr/bin/env bash
# Installs what is missing, builds Silt and opens the sandbox. With no display it writes a picture instead.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

HEADLESS_STEPS=300
PICTURE=demo.png
HELP="usage: tools/demo.sh [MAP]

Installs what is missing, builds Silt and opens MAP, a map image or a scene, in the sandbox. Without MAP it
opens the demo. With no display it takes $HEADLESS_STEPS steps and writes $PICTURE instead.
It builds in build/, or in \$SILT_BUILD.

It installs packages only on Debian and Ubuntu. Elsewhere, which is not tested, install them first:
  Homebrew  brew install meson ninja pkgconf zlib zstd xxhash libyaml libpng sdl2
  MSYS2     pacman -S git mingw-w64-ucrt-x86_64-{gcc,meson,ninja,pkgconf,zlib,zstd,xxhash,libyaml,libpng,SDL2}

Examples:
  tools/demo.sh
  tools/demo.sh maps/dam.yaml
  tools/demo.sh my-level.png"

has_display() {
    [[ -n ${DISPLAY:-} || -n ${WAYLAND_DISPLAY:-} || $(uname) == Darwin || -n ${MSYSTEM:-} ]]
}

answer_options "$HELP" "$@"
if [[ $# -gt 1 || ${1:-} == -* ]]; then
    echo "$HELP" >&2
    exit 2
fi
map=${1:-$ROOT/maps/demo.yaml}
[[ -e $map ]] || fail "$map: no such file"

need_build_packages fonts-dejavu-core
configure "$BUILD" -Dtools=enabled -Dsandbox=enabled
ninja -C "$BUILD" tools/{cli/silt,sandbox/silt-sandbox}"${MSYSTEM:+.exe}"

if has_display; then
    exec "$BUILD/tools/sandbox/silt-sandbox" "$map"
fi
echo "There is no display, so the demo runs headless for $HEADLESS_STEPS steps."
"$BUILD/tools/cli/silt" run "$map" --steps "$HEADLESS_STEPS" --picture "$PICTURE"
echo "Wrote $PWD/$PICTURE"
