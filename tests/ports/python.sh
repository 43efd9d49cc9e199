#!/usr/bin/env bash
# Builds the wheel, installs it outside the checkout, and checks its types and runs its tests there.
set -euo pipefail
# shellcheck source=tests/ports/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/adoption/origin.sh
source "$ROOT/tests/adoption/origin.sh"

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

# code_of PAGE
code_of() {
    # shellcheck disable=SC2016 # these are Markdown's fences
    sed -n '/^```python$/,/^```$/{/^```/!p}' "$ROOT/$1"
}

test_the_code_of_the_manual_runs() {
    ln -s "$ROOT/maps" maps
    quietly venv/bin/python -c "$(code_of README.md)"
    code_of docs/python.md >test_manual.py
    venv/bin/python -m pytest --quiet -p no:cacheprovider test_manual.py
}

test_pip_installs_it_from_a_git_url() {
    commit_a_copy
    /usr/bin/python3 -m venv --system-site-packages from_git
    # The wheel has shown that it builds optimised, which takes several times as long.
    quietly from_git/bin/pip install --no-index --no-build-isolation \
        --config-settings=setup-args=-Doptimization=0 "git+file://$PWD/origin"
    local code="import silt; world = silt.World.open('$SILT_MAPS/hourglass.yaml'); world.step(5); print(world.hash())"
    [[ $(from_git/bin/python -c "$code") == "$(venv/bin/python -c "$code")" ]] || fail "it differs from the wheel"
}

test_the_library_of_the_wheel_plays_the_showcase_to_the_pinned_hash() {
    local library=("$PWD"/venv/lib/*/site-packages/silt/libsilt-python.so)
    cc -I"$ROOT/include" "$ROOT"/tests/state/{portable,showcase}.c "${library[0]}" -lm -o portable
    expect_pinned env LD_LIBRARY_PATH="${library[0]%/*}" ./portable baseline play python.silt
    expect_pinned "$BUILD/tests/state/portable" baseline resume python.silt
}

need git mypy python3-{venv,numpy,pytest}
start_testing python
/usr/bin/python3 -m venv --system-site-packages venv
quietly venv/bin/pip install --no-index ./*.whl
cp -R "$ROOT/bindings/python/tests" .
export SILT_ABI=$ROOT/tests/adoption/abi.txt
run_tests
