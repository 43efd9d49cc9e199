#!/usr/bin/env bash
# Installs what is missing, builds Silt and opens the sandbox. With no display it writes a picture instead.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

USAGE="usage: tools/demo.sh [MAP]
Builds Silt and opens MAP, a map image or a scene, in the sandbox. Without MAP it opens the demo."
HEADLESS_STEPS=300
PICTURE=demo.png

has_display() {
    [[ -n ${DISPLAY:-} || -n ${WAYLAND_DISPLAY:-} || $(uname) == Darwin ]]
}

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    echo "$USAGE"
    exit 0
elif [[ $# -gt 1 || ${1:-} == -* ]]; then
    echo "$USAGE" >&2
    exit 2
fi
map=${1:-$ROOT/maps/demo.yaml}
[[ -e $map ]] || fail "$map: no such file"

need_build_packages fonts-dejavu-core
configure "$ROOT/build" -Dsandbox=enabled
ninja -C "$ROOT/build" tools/cli/silt tools/sandbox/silt-sandbox

if has_display; then
    exec "$ROOT/build/tools/sandbox/silt-sandbox" "$map"
fi
echo "There is no display, so the demo runs headless for $HEADLESS_STEPS steps."
"$ROOT/build/tools/cli/silt" run "$map" --steps "$HEADLESS_STEPS" --picture "$PICTURE"
echo "Wrote $PWD/$PICTURE"
