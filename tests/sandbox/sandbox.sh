#!/usr/bin/env bash
# Uses the sandbox as a person would, and checks what it shows.
# usage: sandbox.sh SANDBOX PNG_INSPECT MAPS [TEST...]
set -euo pipefail

SANDBOX=$(realpath "$1") PNG_INSPECT=$(realpath "$2") MAPS=$(realpath "$3")
shift 3
# shellcheck source=tests/sandbox/driver.sh
source "$(dirname "$0")/driver.sh"

SKIPPED=77
CLAY=c06030 ARMOUR=8090a0 DUST=e0d040 WATER=3278dc ERROR_RED='8[0-9a-f]2[0-9a-f][23][0-9a-f]'
FOAM_BLUE='[3-9][0-9a-f]{3}[d-f][0-9a-f]'

# A floor of clay with a plate of armour in it. Their colours are exact, having no noise.
write_yard() {
    cat >yard.yaml <<EOF
size: [640, 400]
materials:
  clay: {kind: solid, color: "$CLAY", color_noise: 0}
  armour: {kind: solid, color: "$ARMOUR", color_noise: 0, destructible: false}
  dust: {kind: powder, color: "$DUST", color_noise: 0}
paint:
  - {material: clay, rect: [0, 200, 640, 200]}
  - {material: armour, rect: [300, 200, 40, 200]}
${1:-}
EOF
}

start_in_yard() {
    write_yard "$@"
    start yard.yaml yard.yaml
    air=$(color 20 20)
    expect 100 250 $CLAY "the floor"
}

pause() {
    press space
    eventually titled 'yard.yaml \(paused\)'
}

test_a_stroke_digs_all_along_and_one_undo_takes_it_back() {
    start_in_yard
    local before
    point 20 20 && screenshot && before=$(view)
    drag 1 100 250 500 250
    point 20 20 && screenshot
    expect 200 250 "$air" "the middle of the stroke"
    expect 200 280 $CLAY "beyond the brush"
    expect 320 250 $ARMOUR "what is indestructible"
    press z && screenshot
    same "$(view)" "$before" "the view after undo"

    press 3 bracketright bracketright bracketright bracketright
    click 320 250 && screenshot
    expect 320 280 "$air" "armour under the larger eraser"
    quit
}

test_paint_hangs_while_paused_and_falls_by_single_steps() {
    start_in_yard
    pause
    point 100 250 && screenshot
    press i period period
    click 100 60 && point 20 20 && screenshot
    expect 100 46 $DUST "the material two after the one picked"
    press --repeat 30 n
    eventually shows 100 46 "$air"
    eventually titled 'yard.yaml \(paused\)'
    press space
    eventually shows 100 198 $DUST
    quit
}

test_sidebar_buttons_choose_tools() {
    start_in_yard
    point_in_window 160 76 && xdotool click 1
    click 100 100
    eventually shows_other_than 100 198 "$air"
    point_in_window 60 76 && xdotool click 1
    click 100 250 && screenshot
    expect 100 250 "$air" "the floor under the Dig button's tool"
    quit
}

test_bodies_are_made_dragged_erased_and_undone() {
    start_in_yard
    pause
    press 5 && click 100 100 && screenshot
    expect_not 100 100 "$air" "a new boulder"
    press 6 && drag 1 100 100 400 100 && screenshot
    expect 100 100 "$air" "where it was"
    expect_not 400 100 "$air" "where it was dragged"
    press 3 && click 400 100 && screenshot
    expect 400 100 "$air" "the erased boulder"
    press z z && screenshot
    expect_not 100 100 "$air" "the boulder, back where it began"
    press z && screenshot
    expect 100 100 "$air" "the boulder, unmade"
    press 4 && click 200 100 && point 20 20 && screenshot
    [[ $("$PNG_INSPECT" "$shot" 574 150 100 100) != $("$PNG_INSPECT" "$shot" 874 150 100 100) ]] || fail "no ball was poured"
    quit
}

test_a_crate_is_square_and_hangs_from_the_corner_that_is_dragged() {
    start_in_yard
    pause
    press u bracketright bracketright bracketright && click 100 100 && point 20 20 && screenshot
    expect_not 125 125 "$air" "the corner of a new crate"
    press 6 && drag 1 75 75 275 55 && point 20 20 && screenshot
    expect_not 325 105 "$air" "the far corner, moved while paused"
    expect 265 45 "$air" "beyond the corner that was held"
    point 275 55 && xdotool mousedown 1 && press space
    eventually shows 325 60 "$air"
    eventually shows_other_than 275 125 "$air"
    xdotool mouseup 1
    eventually shows 275 125 "$air"
    quit
}

test_terrain_that_is_cut_loose_falls_unless_collapse_is_off() {
    start_in_yard '  - {material: clay, rect: [0, 60, 120, 10]}
  - {material: clay, rect: [520, 60, 120, 10]}'
    press l && click 610 65
    eventually logged '^Collapse is off'
    press l && click 30 65 && point 20 20
    eventually shows 90 195 $CLAY
    expect 90 65 "$air" "where the loose end was"
    expect 550 65 $CLAY "the end that was cut while collapse was off"
    quit
}

test_a_blast_throws_debris_and_a_tap_pours_particles() {
    start_in_yard
    pause
    point 20 20 && screenshot
    local before
    before=$(view)
    press 8 && click 100 60 && point 20 20 && screenshot
    [[ $(color 100 62) =~ $FOAM_BLUE ]] || fail "the poured water is $(color 100 62)"
    press 7 && click 500 200 && press space
    eventually shows 500 206 "$air"
    eventually shows 100 62 "$air"
    pause
    press z z && point 20 20 && screenshot
    same "$(view)" "$before" "the view, with both undone"
    quit
}

test_a_rope_holds_a_boulder_up_and_a_shot_flies() {
    start_in_yard
    pause
    press 5 && click 100 100 && click 200 100
    press 9 9 && drag 1 100 100 100 20
    press e && drag 1 400 100 450 100 && point 20 20 && screenshot
    expect_not 100 50 "$air" "the rope"
    expect_not 400 100 "$air" "the shot"
    press space
    eventually shows_other_than 200 190 "$air"
    expect_not 100 105 "$air" "the boulder that hangs"
    expect 400 100 "$air" "where the shot was"
    quit
}

test_a_walker_walks_while_its_key_is_held() {
    start_in_yard
    press m && click 560 190 && point 20 20
    xdotool keydown d
    eventually shows_other_than 632 192 "$air"
    xdotool keyup d
    quit
}

test_light_passes_glass_and_stops_at_clay() {
    start_in_yard '  - {material: glass, rect: [250, 0, 20, 200]}
  - {material: clay, rect: [370, 0, 20, 200]}'
    press 0 && click 320 100 && point 20 20 && screenshot
    local dark
    dark=$(color 420 100)
    ((16#$(color 220 100) > 16#$air && 16#$dark < 16#$air)) || fail "lit $(color 220 100), shaded $dark"
    press Escape && screenshot
    expect 220 100 "$air" "the air, with the light out"
    quit
}

rewinds_to() {
    press BackSpace
    shows "$@"
}

test_rewind_and_a_snapshot_bring_the_past_back() {
    start_in_yard '  - {material: dust, rect: [100, 20, 20, 20]}'
    eventually shows 110 198 $DUST
    eventually rewinds_to 110 20 $DUST
    eventually titled 'yard.yaml \(paused\)'
    press F5
    eventually logged '^Saved silt-1.silt'
    click 100 250 && screenshot
    expect 100 250 "$air" "a hole dug after saving"
    press F9
    eventually titled 'silt-1.silt \(paused\)'
    screenshot
    expect 100 250 $CLAY "the floor as it was saved"
    expect 110 20 $DUST "the dust as it was saved"
    quit
}

# overlay_marks KEY X Y WIDTH HEIGHT: it changes that part of the world, and turning it off changes it back.
overlay_marks() {
    local part=($((SIDEBAR_WIDTH + ZOOM * $2)) $((ZOOM * $3)) $((ZOOM * $4)) $((ZOOM * $5))) plain
    plain=$("$PNG_INSPECT" "$shot" "${part[@]}")
    press "$1" && screenshot
    [[ $("$PNG_INSPECT" "$shot" "${part[@]}") != "$plain" ]] || fail "overlay $1 shows nothing"
    press "$1" && screenshot
    same "$("$PNG_INSPECT" "$shot" "${part[@]}")" "$plain" "the view without overlay $1"
}

test_overlays_mark_tiles_contacts_pushes_and_workers() {
    start_in_yard 'sleep: false
bodies: [{at: [100, 190], grid: [1, 2], spacing: [0, -20], radius: 10}]'
    local plain
    plain=$(color 100 170)
    press b
    eventually shows_other_than 100 170 "$plain"
    press b
    pause
    click 500 250 && point 20 20 && screenshot
    overlay_marks t 450 200 10 10
    overlay_marks k 97 177 6 6
    overlay_marks p 97 194 6 6
    quit
}

test_the_view_pans_zooms_and_fits() {
    start_in_yard
    drag 3 100 100 200 150 && screenshot
    expect 420 300 $ARMOUR "the plate, panned"
    expect 100 230 "$air" "the floor's old place"
    press f && point 300 200 && xdotool click --repeat 4 4 && screenshot
    expect 375 260 $ARMOUR "the plate, twice as wide"
    expect 385 260 $CLAY "beside the plate"
    press f && screenshot
    expect 375 260 $CLAY "the fitted view"
    quit
}

test_redrawing_only_changes_gives_the_whole_picture() {
    start_in_yard '  - {material: water, rect: [400, 20, 60, 100]}
  - {material: sand, rect: [200, 20, 60, 100]}
bodies: [{at: [20, 20], grid: [12, 8], spacing: [11, 11], velocity: [90, 0]}]
particles: [{rect: [500, 20, 40, 40], velocity: [-200, 0]}, {material: gravel, rect: [570, 20, 20, 20]}]
joints: [{kind: spring, body: 11, anchor: [300, 10]}, {kind: rope, body: 95, anchor: [10, 150]}]'
    point 20 380
    pause
    press r
    eventually logged Reloaded
    press --repeat 20 n && screenshot
    local partial=$shot
    press plus && screenshot && press f && screenshot
    looks_like "$partial" "the view, drawn afresh"
    drag 3 100 100 137 121 && screenshot && drag 3 137 121 100 100 && point 20 380 && screenshot
    looks_like "$partial" "the view, panned away and back"
    quit
}

test_a_saved_file_reloads_and_a_bad_one_leaves_the_world() {
    start_in_yard
    write_yard '  - {material: clay, rect: [50, 50, 20, 20]}'
    eventually shows 60 60 $CLAY
    write_yard 'gravty: [0, 1]'
    eventually logged 'yard.yaml:9:.*gravty'
    # A screenshot is taken before its own notice replaces the error.
    screenshot
    expect 60 60 $CLAY "the world after an error"
    [[ $(color 320 390) =~ $ERROR_RED ]] || fail "no error shows: $(color 320 390)"
    write_yard
    eventually shows 60 60 "$air"
    quit
}

test_a_repainted_map_reloads_its_scene() {
    cp "$MAPS/hourglass.png" level.png
    echo 'map: level.png' >level.yaml
    start level.yaml level.yaml
    cp "$MAPS/dam.png" level.png
    eventually shows 150 150 $WATER
    quit
}

test_overlays_help_and_threads_answer_their_keys() {
    start_in_yard
    press c && screenshot
    expect_not 256 100 "$air" "a chunk's border"
    press c g && screenshot
    expect 256 100 "$air" "the border, turned off"
    expect_not 600 40 "$air" "the graph"
    press h && screenshot
    expect_not 20 300 $CLAY "the world behind the help"
    press Escape Prior Prior && screenshot
    expect 20 300 $CLAY "the world after the help"
    local threads
    threads=$(sed -n 's/^Threads: //p' log | tail -n 1)
    press Next Next
    eventually logged "^Threads: $((threads - 2))\$"
    quit
}

test_it_opens_the_demo_and_the_menu_opens_others() {
    start demo.yaml
    press o Down Down Down Down Return
    eventually titled forest.yaml
    quit
}

has_size() {
    screenshot
    [[ $("$PNG_INSPECT" "$shot") == "$1" ]]
}

test_a_resized_window_still_shows_the_whole_world() {
    start_in_yard
    xdotool windowsize "$window" 864 528
    eventually has_size 864x528
    same "$("$PNG_INSPECT" "$shot" $((SIDEBAR_WIDTH + 320)) 300)" $ARMOUR "the plate, at half the zoom"
    same "$("$PNG_INSPECT" "$shot" $((SIDEBAR_WIDTH + 350)) 300)" $CLAY "beside the plate"
    quit
}

# Keys are pressed by their X11 codes, which name places: 12 is the 3, 35 is two right of P, and 52 and 29 are
# where US and German keyboards have Z.
test_keys_work_on_other_layouts() {
    local layout
    for layout in ru:52 gr:52 de:29 fr:25; do
        setxkbmap "${layout%:*}"
        start_in_yard
        press 12 35 35 35 35
        click 320 250 && screenshot
        expect 320 280 "$air" "armour under the larger eraser on $layout"
        press "${layout#*:}" && screenshot
        expect 320 280 $ARMOUR "armour after undo on $layout"
        setxkbmap us
        kill "$sandbox_pid" && wait "$sandbox_pid"
        sandbox_pid=
    done
}

test_an_image_takes_the_palette_and_an_air_colour() {
    "$SANDBOX" "$MAPS/dam-mask.png" --frames 1 2>log
    logged 'add --palette' || fail "there is no hint about the palette"
    "$SANDBOX" "$MAPS/dam-mask.png" --frames 1 --palette 2>log
    ! logged palette || fail "the hint stays with --palette"
    write_yard
    "$SANDBOX" yard.yaml --frames 1 --screenshot opaque.png 2>log
    "$SANDBOX" opaque.png --frames 1 2>log
    logged 'has no air' || fail "there is no warning of an opaque picture"
    "$SANDBOX" opaque.png --frames 1 --air $CLAY 2>log
    ! logged 'has no air' || fail "--air has no effect"
    refuses 2 'RRGGBB' "$SANDBOX" --air red
}

test_a_cut_font_is_passed_over() {
    local font size
    font=$(find /usr/share/fonts -name DejaVuSans.ttf -print -quit)
    [[ -n $font ]] || return 0
    write_yard
    SILT_FONT=$font "$SANDBOX" yard.yaml --frames 1 2>log
    ! logged SILT_FONT || fail "the whole font is refused"
    for size in 20 2000 100000; do
        head -c $size "$font" >cut.ttf
        SILT_FONT=cut.ttf "$SANDBOX" yard.yaml --frames 1 2>log
        logged SILT_FONT || fail "a font of $size bytes is not reported"
    done
}

test_it_works_at_double_density_and_with_no_font() {
    write_yard
    SILT_SCALE=2 SILT_FONT=none "$SANDBOX" yard.yaml --frames 2 --screenshot dense.png 2>log
    same "$("$PNG_INSPECT" dense.png 1024 600)" $ARMOUR "the plate, beside a sidebar twice as wide"
}

# refuses STATUS MESSAGE COMMAND...
refuses() {
    local status=0
    "${@:3}" 2>log || status=$?
    same $status "$1" "the exit status of ${*:3}"
    logged "$2" || fail "${*:3} does not say: $2"
}

test_bad_starts_get_clear_errors() {
    write_yard
    refuses 1 'no display' env -u DISPLAY -u WAYLAND_DISPLAY SDL_VIDEODRIVER=x11 "$SANDBOX" yard.yaml
    refuses 1 'absent.png' "$SANDBOX" absent.png
    refuses 1 'nowhere/a.png' "$SANDBOX" yard.yaml --frames 1 --screenshot nowhere/a.png
    refuses 2 'whole number' "$SANDBOX" --frames soon
    refuses 2 'usage' "$SANDBOX" --colour
}

if ! command -v Xvfb >/dev/null || ! command -v xdotool >/dev/null; then
    echo "This test needs Xvfb and xdotool."
    exit $SKIPPED
fi

folder=$(mktemp -d)
trap 'stop_all; rm -rf "$folder"' EXIT
cd "$folder"
start_server
tests=("$@")
(($#)) || mapfile -t tests < <(compgen -A function test_)
for test_name in "${tests[@]}"; do
    "$test_name"
    echo "ok ${test_name#test_}"
done
