# shellcheck shell=bash
# Fills subprojects/ from the system's source packages, so that a package needs no host but the system's mirror.
# Where there is no apt, meson clones what the wraps name instead. builds.sh sources this.

declare -A SOURCE_PACKAGES=([zlib]=zlib [zstd]=libzstd [xxhash]=xxhash [stb]=libstb [libyaml]=libyaml
    [libpng]=libpng1.6 [sdl2]=libsdl2)
APT_STATE=$PORTS/apt

# Apt with a list and a state of its own, which leaves the system's as they are.
source_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$APT_STATE/sources.list" -o Dir::Etc::SourceParts=/nonexistent \
        -o Dir::State::Lists="$APT_STATE/lists" -o Dir::Cache="$APT_STATE/cache" -o APT::Sandbox::User=root \
        -o Acquire::Retries=3 "$@"
}

# Lists only the release's main suite, because mirrors may lack the sources of its updates.
index_source_packages() {
    local release
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    mkdir -p "$APT_STATE"/{lists/partial,cache}
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
        grep -E " $release (main|universe)\$" | sort -u >"$APT_STATE/sources.list"
    source_apt update || true
}

# need_sources WRAP...
need_sources() {
    local wrap indexed='' unpacked=$APT_STATE/unpacked
    command -v apt-get >/dev/null || return 0
    for wrap in "$@"; do
        if [[ ! -d $ROOT/subprojects/$wrap ]]; then
            need dpkg-dev
            [[ $indexed ]] || index_source_packages
            indexed=yes
            echo "Fetching the source of $wrap"
            rm -rf "$unpacked"
            mkdir "$unpacked"
            (cd "$unpacked" && quietly source_apt source --only-source "${SOURCE_PACKAGES[$wrap]}")
            mv "$unpacked"/*/ "$ROOT/subprojects/$wrap"
        fi
        cp -pR "$ROOT/subprojects/packagefiles/$wrap/." "$ROOT/subprojects/$wrap"
    done
}
