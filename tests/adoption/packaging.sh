#!/usr/bin/env bash
# Builds a program against Silt in each way that docs/guide.md offers, outside the checkout.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../../tools/setup.sh"
# shellcheck source=tests/adoption/origin.sh
source "$ROOT/tests/adoption/origin.sh"

GAME=$ROOT/tests/adoption/game
VERSION=$(project_version)

plays() {
    [[ $("$@") == "$VERSION" ]] || fail "$* did not run against Silt $VERSION"
}

# From here on pkg-config knows no SDL2, libyaml, libpng or Criterion, and meson cannot ask elsewhere. Nor does
# it know stb, which many systems ship as bare headers.
hide_what_only_tools_need() {
    local package
    mkdir packages
    for package in libxxhash zlib libzstd; do
        cp "$(pkg-config --variable=pcfiledir $package)/$package.pc" packages
    done
    export PKG_CONFIG_LIBDIR=$PWD/packages PKG_CONFIG_PATH=
    printf '%s\n' '[binaries]' "cmake = 'false'" "sdl2-config = 'false'" >bare.ini
}

install_the_archive() {
    quietly meson setup --native-file bare.ini release origin
    quietly meson dist -C release --no-tests --formats gztar
    tar -xf "release/meson-dist/silt-$VERSION.tar.gz"
    # Optimising would only make this slower. The subproject is optimised.
    quietly meson setup --native-file bare.ini --prefix "$PWD/prefix" --libdir lib --optimization 0 \
        library "silt-$VERSION"
    quietly meson install -C library
    rm -r release library "silt-$VERSION"
}

test_the_archive_installs_the_library_alone_where_the_tools_cannot_be_built() {
    [[ -f prefix/include/silt/silt.h && ! -e prefix/bin ]] || fail "it installed: $(find prefix -type f)"
    [[ $(pkg-config --modversion silt) == "$VERSION" ]] || fail "silt.pc has the wrong version"
}

test_the_static_library_takes_no_name_that_a_game_might_use() {
    ! nm --extern-only --defined-only prefix/lib/libsilt.a | grep -Ev '^$|:$| (silt|sl)_' ||
        fail "those names lack a prefix"
}

test_a_program_links_the_shared_library() {
    # shellcheck disable=SC2046 # the flags are to be split
    cc "$GAME/game.c" -o shared $(pkg-config --cflags --libs silt)
    plays env LD_LIBRARY_PATH=prefix/lib ./shared
}

test_a_program_links_statically() {
    # shellcheck disable=SC2046
    cc "$GAME/game.c" -static -o static $(pkg-config --static --cflags --libs silt)
    plays ./static
}

test_cmake_finds_it_as_a_package_and_through_pkg_config() {
    quietly cmake -G Ninja -S "$GAME" -B cmake -DCMAKE_PREFIX_PATH="$PWD/prefix"
    quietly cmake --build cmake
    plays cmake/game
    plays cmake/game_by_pkg_config
}

test_a_subproject_is_optimised_in_a_debug_build_and_installs_nothing() {
    cp -r "$GAME" parent
    mkdir parent/subprojects
    printf '%s\n' '[wrap-git]' "url = file://$PWD/origin" 'revision = main' 'depth = 1' \
        '[provide]' 'dependency_names = silt' >parent/subprojects/silt.wrap
    PKG_CONFIG_PATH='' quietly meson setup --native-file bare.ini --prefix "$PWD/shipped" nested parent
    quietly meson install -C nested
    plays shipped/bin/game
    [[ $(find shipped -type f) == shipped/bin/game ]] || fail "it installed: $(find shipped -type f)"

    grep '"command".*subprojects/silt/src' nested/compile_commands.json >commands || fail "it was not compiled"
    ! grep -v -e ' -O3 ' commands || fail "those files are not optimised"
}

need_build_packages cmake git
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
commit_a_copy
hide_what_only_tools_need
install_the_archive
export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
for test_name in $(compgen -A function test_); do
    "$test_name"
    echo "ok ${test_name#test_}"
done
