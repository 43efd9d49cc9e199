# shellcheck shell=bash
# What the tests of the ports share: a native build to compare with, and a folder outside the checkout. Source it.
# shellcheck source=tools/packaging/builds.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/packaging/builds.sh"

# While the simulation is being changed, SILT_PINNED can name a file with the native build's own line.
PINNED=$(realpath "${SILT_PINNED:-$ROOT/tests/state/pinned.txt}")

# start_testing KIND: builds the native programs and the package, and enters an empty folder that has the package.
start_testing() {
    need_build_packages libcriterion-dev
    [[ -f $BUILD/build.ninja ]] || configure "$BUILD" -Dtools=enabled -Dtests=enabled
    quietly ninja -C "$BUILD" tools/cli/silt tests/state/portable
    BUILD=$(realpath "$BUILD")
    export SILT_COMMAND=$BUILD/tools/cli/silt SILT_MAPS=$ROOT/maps
    FOLDER=$(mktemp -d)
    trap 'rm -rf "$FOLDER"' EXIT
    "$ROOT/tools/package.sh" "$1" "$FOLDER"
    cd "$FOLDER" || exit
}

# expect_pinned COMMAND...: the command is a build of tests/state/portable.c.
expect_pinned() {
    local result
    result=$("$@" | tr -d '\r')
    [[ $result == "$(<"$PINNED")" ]] || fail "$* does not give the pinned hash.
    it gives: $result
    pinned:   $(<"$PINNED")"
}

# Runs every function whose name starts with test_.
run_tests() {
    local name started
    for name in $(compgen -A function test_); do
        started=$SECONDS
        "$name"
        echo "ok ${name#test_} ($((SECONDS - started)) s)"
    done
}
