#!/usr/bin/env bash
# Installs what is missing, builds Silt and runs its tests.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

HELP="usage: tools/test.sh [ARGUMENT...]

Installs what is missing, builds Silt and runs its tests. Arguments go to meson test.
It builds in build/, or in \$SILT_BUILD. The sandbox's test is skipped without Xvfb and xdotool.

Examples:
  tools/test.sh
  tools/test.sh --list
  tools/test.sh suites --test-args='--filter powder/*'"

answer_options "$HELP" "$@"
need_build_packages libcriterion-dev
configure "$BUILD" -Dtools=enabled -Dsandbox=enabled -Dtests=enabled
ninja -C "$BUILD"
# Without --verbose, meson hides Criterion's count of the tests.
meson test -C "$BUILD" --no-rebuild --verbose "$@"
