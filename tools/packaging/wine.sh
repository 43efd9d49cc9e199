#!/usr/bin/env bash
# Runs Wine, and tries again if it could not start the program. That happens once in some hundreds of starts, and it
# then ends with status 1, having printed nothing or only that it lost its server. Any other failure stands.
set -uo pipefail

MAX_TRIES=3
captured=$(mktemp -d)
trap 'rm -rf "$captured"' EXIT

for ((try = 1; try <= MAX_TRIES; try++)); do
    "$SYSTEM_WINE" "$@" >"$captured/out" 2>"$captured/err"
    status=$?
    if ((status != 1)) || [[ -s $captured/out ]] || grep -qv '^wine client error' "$captured/err"; then
        break
    fi
done
cat "$captured/out"
cat "$captured/err" >&2
exit "$status"
