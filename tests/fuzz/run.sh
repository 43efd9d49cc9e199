#!/usr/bin/env bash
# Builds the libFuzzer targets, and runs them one after another.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../../tools/setup.sh"

HELP="usage: tests/fuzz/run.sh [map] [scene] [snapshot] [-OPTION...]

Fuzzes the readers named, or all three, for ten minutes each. Options go to libFuzzer, in place of that time.
The corpus and any input that fails stay in build-fuzz/scratch. SILT_BUILD names another build to use, by
Clang with sanitizers and coverage.

Examples:
  tests/fuzz/run.sh snapshot
  tests/fuzz/run.sh -seed=1 -runs=1000"
answer_options "$HELP" "$@"

targets=() options=()
for argument in "$@"; do
    case $argument in
    -*) options+=("$argument") ;;
    map | scene | snapshot) targets+=("$argument") ;;
    *) fail "no target is named $argument" ;;
    esac
done
((${#targets[@]})) || targets=(map scene snapshot)
((${#options[@]})) || options=(-max_total_time=600)

need_build_packages libcriterion-dev clang
need libclang-rt-dev
build=$(realpath --canonicalize-missing "${SILT_BUILD:-$ROOT/build-fuzz}")
[[ -f $build/build.ninja ]] ||
    CC=clang configure "$build" -Dtests=enabled -Dsandbox=disabled -Doptimization=1 -Db_lundef=false \
        -Db_sanitize=address,undefined -Dc_args='-gline-tables-only -fsanitize=fuzzer-no-link'
log=$(ninja -C "$build" tests/fuzz/seeds "${targets[@]/#/tests/fuzz/}") || fail "the build failed:"$'\n'"$log"

mkdir -p "$build"/scratch/{map,scene,snapshot}
cd "$build/scratch"
../tests/fuzz/seeds "$ROOT/tests/state/version1.region"
cp "$ROOT/maps/hourglass-mask.png" map
cp map/3-8-0.png map.png
cp "$ROOT"/tests/fuzz/scenes/* scene
for target in "${targets[@]}"; do
    UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 "../tests/fuzz/$target" -timeout=30 -print_funcs=0 \
        -artifact_prefix="$target-" "${options[@]}" "$target" >"$target.log" 2>&1 ||
        fail "$target failed, in $PWD:"$'\n'"$(grep -v '^#[0-9]' "$target.log" | tail -n 100)"
    echo "$target: $(grep 'DONE' "$target.log")"
done
