#!/usr/bin/env bash
# Builds the npm package and the site, and tests them outside the checkout, under Node and in Chromium.
set -euo pipefail
# shellcheck source=tests/ports/common.sh
source "$(dirname "$0")/common.sh"

MAX_DOWNLOAD=500000 # bytes, gzipped

test_the_module_is_a_small_download() {
    local size
    size=$(cat node_modules/silt-physics/*.{js,wasm} | gzip | wc -c)
    echo "$size bytes gzipped"
    ((size <= MAX_DOWNLOAD)) || fail "that is over $MAX_DOWNLOAD"
}

test_the_declarations_take_good_programs_and_refuse_bad_ones() {
    tsc --strict --noEmit --target es2022 --module es2022 --moduleResolution node tests/types.ts
}

test_the_module_passes_its_tests_under_node() {
    node --test-reporter=spec tests/module_test.mjs
}

test_the_code_of_the_manual_runs() {
    local page
    ln -s "$ROOT/maps" maps
    for page in README.md docs/javascript.md bindings/js/README.md; do
        # shellcheck disable=SC2016 # these are Markdown's fences
        sed -n '/^```js$/,/^```$/{/^```/!p}' "$ROOT/$page" >manual.mjs
        quietly node manual.mjs
    done
}

test_the_showcase_ends_with_the_pinned_hash_under_node() {
    expect_pinned node "$ROOT/tests/ports/portable.mjs" site/portable.js node.silt
    expect_pinned "$BUILD/tests/state/portable" baseline resume node.silt
}

test_the_site_works_in_chromium() {
    SILT_PINNED=$PINNED node --test-reporter=spec "$ROOT/tests/ports/site_test.mjs"
}

need chromium nodejs npm
start_testing web
set_up_web
compile web tests/ports/portable.js
cp "$PORTS"/web/tests/ports/portable.{js,wasm} site
echo '{}' >package.json
quietly npm install --offline --no-audit --no-fund ./*.tgz
cp -R "$ROOT/bindings/js/tests" .
export SILT_ABI=$ROOT/tests/adoption/abi.txt
run_tests
