#!/usr/bin/env bash
# Builds the package for Windows, and tests it and the suites under Wine.
set -euo pipefail
# shellcheck source=tests/ports/common.sh
source "$(dirname "$0")/common.sh"

CROSS=$PORTS/windows
MINGW=x86_64-w64-mingw32

# hash_after STEPS COMMAND...: the command is `silt run` with its input.
hash_after() {
    "${@:2}" --steps "$1" --json | grep -o '"hash": *"[0-9a-f]*"'
}

test_the_dll_exports_the_api_and_nothing_else() {
    diff <(llvm-readobj --coff-exports silt/bin/libsilt.dll | sed -n 's/^ *Name: \(.\)/\1/p' | sort) \
        <(sed -n 's/^function \([^ ]*\) .*/\1/p' "$ROOT/tests/adoption/abi.txt" | sort)
}

test_the_programs_need_only_the_dlls_of_windows() {
    local system='advapi32|gdi32|imm32|kernel32|msvcrt|ole32|oleaut32|shell32|user32|version|winmm'
    $MINGW-objdump -p silt/bin/* | grep 'DLL Name' >needed.txt
    ! grep -viE " ($system)\\.dll" needed.txt || fail "those are not part of Windows"
}

# Visual Studio's own compiler cannot run here. Clang follows its rules, and LLD reads its libraries.
test_a_game_builds_by_the_rules_of_visual_studio_and_runs_on_the_dll() {
    local msvc=(clang --target=x86_64-pc-windows-msvc -ffreestanding -Wall -Wextra -Wpedantic -Werror -Isilt/include)
    ! "${msvc[@]}" -E silt/include/silt/silt.h -x c | grep 'silt_' | grep -e __attribute__ -e __asm || fail "that is not C"
    "${msvc[@]}" -x c++ -fsyntax-only silt/include/silt/*.h
    "${msvc[@]}" -c "$ROOT/tests/ports/msvc_game.c" -o game.obj
    lld-link /entry:play /subsystem:console /nodefaultlib /out:silt/bin/game.exe game.obj silt/lib/silt.lib
    wine silt/bin/game.exe || fail "the game ended with $?"
    rm silt/bin/game.exe
}

test_a_game_links_the_archive_alone() {
    $MINGW-gcc-posix -Isilt/include "$ROOT/tests/adoption/game/game.c" -static -Lsilt/lib -lsilt -o static.exe
    [[ $(wine static.exe) == "$(project_version)"* ]] || fail "it did not run"
}

test_cmake_finds_the_dll_in_the_zip() {
    mkdir game
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(game C)' 'find_package(silt REQUIRED)' \
        "add_executable(game \"$ROOT/tests/adoption/game/game.c\")" 'target_link_libraries(game silt::silt)' \
        >game/CMakeLists.txt
    quietly cmake -G Ninja -S game -B game/build -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$MINGW-gcc-posix \
        -DCMAKE_PREFIX_PATH="$PWD/silt"
    quietly cmake --build game/build
    cp silt/bin/libsilt.dll game/build
    [[ $(wine game/build/game.exe) == "$(project_version)"* ]] || fail "it did not run"
}

test_the_showcase_ends_with_the_pinned_hash_and_snapshots_pass_both_ways() {
    local windows=(wine "$CROSS/tests/state/portable.exe") native=$BUILD/tests/state/portable simd=baseline
    ! grep -qw avx2 /proc/cpuinfo || simd=avx2
    expect_pinned "${windows[@]}" baseline play windows.silt
    expect_pinned "$native" baseline resume windows.silt
    expect_pinned "$native" baseline play native.silt
    expect_pinned "${windows[@]}" $simd resume native.silt
}

test_the_command_takes_paths_in_any_script_and_with_backslashes() {
    local native windows
    cp -R silt/share/silt/maps карты
    native=$(hash_after 40 "$SILT_COMMAND" run карты/harbor.yaml)
    windows=$(hash_after 40 wine silt/bin/silt.exe run 'карты\harbor.yaml' --threads 3 --save '世界.silt' \
        --picture 'карты\вид.png' --dump 'новая\папка')
    [[ $windows == "$native" && -s карты/вид.png && -s новая/папка/40/bodies.csv ]] || fail "$windows, not $native"
    [[ $(hash_after 0 "$SILT_COMMAND" run 世界.silt) == "$native" ]] || fail "its snapshot differs"
}

test_the_sandbox_finds_its_demo_and_draws_it() {
    quietly xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24' \
        wine silt/bin/silt-sandbox.exe --frames 5 --screenshot sandbox.png
    # A window of one colour would make a far smaller file.
    (($(stat --format=%s sandbox.png) > 100000)) || fail "its window is blank"
}

# run_suite_test SUITE/TEST: in a folder of its own. It prints only a failure.
run_suite_test() {
    local output
    mkdir -p "$1" && cd "$1" || return
    output=$(timeout 600 wine "$CROSS/tests/suites.exe" "$1" 2>&1) || {
        echo "FAILED $1 with status $?:"$'\n'"$output"
        return 1
    }
}

test_the_suites_pass() {
    wine "$CROSS/tests/suites.exe" | tr -d '\r' >suites.txt
    [[ -s suites.txt ]] || fail "there are no tests"
    export CROSS && export -f run_suite_test
    # shellcheck disable=SC2016 # the inner shell expands it
    xargs -P "$(nproc)" -n 1 bash -c 'run_suite_test "$0"' <suites.txt || fail "a test failed"
    echo "$(wc -l <suites.txt) tests passed"
}

need clang cmake lld llvm unzip xvfb xauth
start_testing windows
set_up_wine
compile windows tests/suites.exe tests/state/portable.exe
unzip -q ./*.zip
mv silt-*/ silt
run_tests
