#!/usr/bin/env bash
# Every command answers --help with an example, and --version. The installed ones work from another folder.
# usage: commands.sh BUILD
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../../tools/setup.sh"

build=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

introduces_itself() {
    local help version
    help=$(timeout 20 "$@" --help) || fail "$* --help failed"
    version=$(timeout 20 "$@" --version) || fail "$* --version failed"
    [[ $help == *Example* ]] || fail "$* --help shows no example"
    [[ $version == *" $(project_version)"* ]] || fail "$* --version gives: $version"
    echo "ok ${*##*/}"
}

meson install -C "$build" --no-rebuild --quiet --destdir "$folder"
silt=$(find "$folder" -path '*/bin/silt')
prefix=${silt%/bin/silt}

for command in run scale bench; do
    introduces_itself "$silt" $command
done
for program in "$prefix"/bin/* "$ROOT"/{tools/{demo,test,package}.sh,.ci/run}; do
    introduces_itself "$program"
done
while read -r program; do
    introduces_itself "$program"
done < <(find "$build"/tools/{examples,mapmaker} -maxdepth 1 -type f -perm -u+x)

"$silt" run "$prefix/share/silt/maps/demo.yaml" --steps 10 >/dev/null

hills=(/usr/bin/python3 "$ROOT/tools/examples/hills.py" --library "$(find "$prefix" -name libsilt.so)")
introduces_itself "${hills[@]}"
read -ra counts < <("${hills[@]}" | cut -d: -f2)
# There are three valleys, each six bins wide, and the balls roll off the hilltops between them.
on_tops=$((counts[0] + counts[5] + counts[6] + counts[11] + counts[12] + counts[17]))
in_all=$(($(IFS=+ && echo "${counts[*]}")))
((in_all == 200 && on_tops < 20)) || fail "hills.py left its balls at ${counts[*]}"
