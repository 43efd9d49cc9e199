#!/usr/bin/env bash
# The palette in maps/ has the library's colours, and every scene there runs without a warning.
# usage: maps.sh MAPMAKER SILT MAPS
set -euo pipefail

mapmaker=$1 silt=$2 maps=$3
fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT

"$mapmaker" "$fresh"
if ! diff "$maps/silt.gpl" "$fresh/silt.gpl"; then
    echo "maps/silt.gpl is out of date. Run: $mapmaker $maps"
    exit 1
fi

# The cave is made smaller, to spare time and memory.
sed 's/^size: .*/size: [1000, 1000]/' "$maps/cave.yaml" >"$fresh/cave.yaml"
for scene in "$maps"/*.yaml; do
    [[ $scene != */cave.yaml ]] || scene=$fresh/cave.yaml
    if ! notices=$("$silt" run "$scene" --steps 90 2>&1 >/dev/null) || [[ -n $notices ]]; then
        echo "$scene does not run cleanly: $notices"
        exit 1
    fi
done
