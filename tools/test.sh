#!/usr/bin/env bash
# Installs what is missing, builds Silt and runs its tests. Arguments go to `meson test`.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

need_build_packages libcriterion-dev
configure "$ROOT/build" -Dsandbox=enabled -Dtests=enabled
ninja -C "$ROOT/build"
# Without --verbose, meson hides Criterion's count of the tests.
meson test -C "$ROOT/build" --verbose "$@"
