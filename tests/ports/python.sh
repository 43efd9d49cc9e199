#!/usr/bin/env bash
# Builds the wheel, installs it outside the checkout, and checks its types and runs its tests there.
set -euo pipefail
# shellcheck source=tests/ports/common.sh
source "$(dirname "$0")/common.sh"

test_the_wheel_needs_only_the_c_library() {
    readelf --dynamic venv/lib/*/site-packages/silt/libsilt-python.so | grep NEEDED >needed.txt
    ! grep -vE '\[(libc|libm|libpthread|ld-linux.*)\.so' needed.txt || fail "it needs those"
}

test_the_package_and_its_tests_are_well_typed() {
    mkdir typed
    cp -R venv/lib/*/site-packages/silt tests typed
    (cd typed && /usr/bin/python3 -m mypy --strict --cache-dir "$PORTS/mypy" silt tests)
}

test_the_package_passes_its_tests() {
    venv/bin/python -m pytest --quiet -p no:cacheprovider tests
}

test_the_code_of_the_manual_runs() {
    # shellcheck disable=SC2016 # these are Markdown's fences
    sed -n '/^```python$/,/^```$/{/^```/!p}' "$ROOT/docs/python.md" >test_manual.py
    ln -s "$ROOT/maps" maps
    venv/bin/python -m pytest --quiet -p no:cacheprovider test_manual.py
}

need mypy python3-{venv,numpy,pytest}
start_testing python
/usr/bin/python3 -m venv --system-site-packages venv
quietly venv/bin/pip install --no-index ./*.whl
cp -R "$ROOT/bindings/python/tests" .
export SILT_ABI=$ROOT/tests/adoption/abi.txt
run_tests
