#!/usr/bin/env bash
# Installs what is missing, and builds the package for Windows, for the web or for Python.
set -euo pipefail
# shellcheck source=tools/packaging/builds.sh
source "$(dirname "$0")/packaging/builds.sh"

VERSION=$(project_version)
FONT=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
HELP="usage: tools/package.sh windows|web|python DIR

Installs what is missing, builds a package and writes it into DIR. It runs on x86-64 Debian, and builds in
build-packages/. Each package has its dependencies linked in.

  windows  silt-$VERSION-windows-x64.zip: the library, its headers, the command, the sandbox and the maps
  web      site/, which is the sandbox as a static site, and the npm package silt-physics-$VERSION.tgz
  python   a wheel of silt-physics

Examples:
  tools/package.sh windows dist
  tools/package.sh web dist && tools/web/serve.py dist/site"

# write_licenses FILE WRAP...: Silt's licence, and those of what is linked in.
write_licenses() {
    local file=$1 wrap
    shift
    {
        cat "$ROOT/LICENSE"
        for wrap in "$@"; do
            printf '\n======== %s ========\n\n' "$wrap"
            find "$ROOT/subprojects/$wrap" -maxdepth 1 -iname 'license*' -exec cat {} +
        done
    } >"$file"
}

# add_license FILE PACKAGE: appends the licence of a Debian package.
add_license() {
    { printf '\n======== %s ========\n\n' "$2" && cat "/usr/share/doc/$2/copyright"; } >>"$1" ||
        echo "WARNING: the system has no licence of $2 to add to $1."
}

package_windows() {
    local name=silt-$VERSION-windows-x64
    need zip llvm
    set_up_windows
    compile windows src/libsilt.a src/libsilt.dll tools/cli/silt.exe tools/sandbox/silt-sandbox.exe
    quietly meson install -C "$PORTS/windows" --no-rebuild --strip --skip-subprojects --destdir "$stage/$name"
    cd "$stage"
    # Visual Studio takes an import library in its own format.
    llvm-dlltool -m i386:x86-64 -d "$PORTS/windows/bindings/generator/silt.def" -l "$name/lib/silt.lib"
    # The archive is to need no other.
    printf '%s\n' "create $name/lib/libsilt.a" "addlib $PORTS/windows/src/libsilt.a" \
        "addlib $PORTS/windows/subprojects/"{zlib/libz.a,zstd/libzstd.a} save end | x86_64-w64-mingw32-ar -M
    rm -r "$name/lib/pkgconfig"
    write_licenses "$name/LICENSE.txt" "${SANDBOX_WRAPS[@]}"
    add_license "$name/LICENSE.txt" mingw-w64-common
    cp -R "$ROOT"/{README.md,docs} "$name"
    set_up_wine
    quietly wine "$name/bin/silt.exe" run "$name/share/silt/maps/demo.yaml" --steps 1
    rm -f "$output/$name.zip"
    zip -qr "$output/$name.zip" "$name"
}

make_npm_package() {
    local package=$stage/package
    mkdir -p "$package"
    gather_typescript "$stage/typescript"
    tsc --project "$stage/typescript" --outDir "$package" --emitDeclarationOnly
    # Editors show the comments of the declarations, so a page need not download them.
    tsc --project "$stage/typescript" --outDir "$package" --declaration false --removeComments
    wasm-opt -Oz --enable-{simd,threads,bulk-memory,nontrapping-float-to-int,sign-ext} \
        "$PORTS/web/bindings/js/silt.wasm" -o "$package/silt.wasm"
    cp "$ROOT"/bindings/js/{README.md,example.html} "$package"
    sed "s/\"0.0.0\"/\"$VERSION\"/" "$ROOT/bindings/js/package.json" >"$package/package.json"
    write_licenses "$package/LICENSE" "${LIBRARY_WRAPS[@]}"
    tar -C "$stage" --owner=0 --group=0 -czf "$output/silt-physics-$VERSION.tgz" package
}

make_site() {
    local site=$stage/site
    mkdir -p "$site/fonts"
    cp "$ROOT"/tools/web/{index.html,site.js} "$PORTS"/web/tools/web/sandbox*.{js,wasm} "$site"
    cp -R "$ROOT/maps" "$site"
    cp -R "$stage/package" "$site/silt-physics"
    cp "$FONT" "$site/fonts"
    write_licenses "$site/LICENSE.txt" "${SANDBOX_WRAPS[@]}"
    add_license "$site/LICENSE.txt" fonts-dejavu-core
    # The page learns from this what to fetch, and how far along it is.
    (cd "$site" && find maps fonts ./*.wasm -type f -printf '%s %p\n' | sed 's| \./| |' | sort -k2 >files.txt)
    mkdir -p "$output/site"
    cp -R "$site/." "$output/site"
}

package_web() {
    need node-typescript binaryen
    [[ -f $FONT ]] || install_packages fonts-dejavu-core
    set_up_web
    compile web bindings/js/silt.wasm tools/web/sandbox{,-threads}.js
    make_npm_package
    make_site
}

package_python() {
    local wraps=("${LIBRARY_WRAPS[@]}" libyaml libpng)
    need gcc libc6-dev meson ninja-build pkg-config python3-{dev,build,mesonpy} patchelf
    need_sources "${wraps[@]}"
    mkdir -p "$PORTS"
    cd "$stage"
    quietly /usr/bin/python3 -m build --wheel --no-isolation --outdir "$output" "$ROOT" \
        --config-setting=setup-args=--wrap-mode=forcefallback --config-setting=builddir="$PORTS/python"
}

answer_options "$HELP" "$@"
if (($# != 2)) || ! declare -F "package_$1" >/dev/null; then
    echo "$HELP" >&2
    exit 2
fi
mkdir -p "$2"
output=$(realpath "$2")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
"package_$1"
echo "Wrote the $1 package into $output"
