#!/usr/bin/env bash
# Drives the silt program, named by the first argument, as a user would.
set -euo pipefail

silt=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
    echo "FAILED: $*" >&2
    cat out err >&2
    exit 1
}

# expect STATUS ARGUMENTS...: runs silt, and leaves what it wrote in the files out and err.
expect() {
    local status=0
    "$silt" "${@:2}" >out 2>err || status=$?
    [[ $status == "$1" ]] || fail "silt ${*:2} gave status $status, not $1"
}

holds() {
    grep -qE -- "$2" "$1" || fail "$1 lacks $2"
}

same() {
    [[ $1 == "$2" ]] || fail "got \"$1\", not \"$2\""
}

hashes() {
    grep -oE '"hash": "[0-9a-f]{16}"' out | sort -u
}

cat >scene.yaml <<'SCENE'
size: [200, 100]
paint: [{material: sand, rect: [20, 0, 100, 30], fill: 0.5}]
bodies: [{at: [150, 20], velocity: [1.5, 0]}, {at: [10, 50], grid: [20, 1], spacing: [9, 0]}]
SCENE

test_help_and_version() {
    for command in "" run scale bench validate; do
        expect 0 ${command:+"$command"} --help
        ! grep -E '^  --.*[^.]$|[a-z]\.\.$' out || fail "that line of the help is not a sentence"
        holds out '^Examples:'
        expect 0 ${command:+"$command"} --version
        holds out '^silt [0-9]+\.[0-9]+\.[0-9]+'
    done
}

test_bad_command_line_gives_status_2() {
    expect 2
    expect 2 walk
    expect 2 run
    expect 2 bench heap
    expect 2 bench swarm --scale 1000
    expect 2 scale scene.yaml --threads 1,,2
    local options
    for mistake in "--steps" "--steps -1" "--steps 1x" "--threads 0" "--threads 257" "--simd sse9" "--air red" "--memory-budget 0" \
        "--dump-every 2" "--dump d --dump-parts souls" "--wrong" "other.yaml"; do
        read -ra options <<<"$mistake"
        expect 2 run scene.yaml "${options[@]}"
        holds err 'silt run --help'
    done
}

test_every_kind_of_input_may_come_through_a_pipe() {
    expect 0 run scene.yaml --steps 1 --save piped.silt --picture piped.png
    echo 'map: piped.png' >piped.yaml
    local input hash
    for input in piped.yaml piped.png piped.silt; do
        expect 0 run $input --steps 2 --json
        hash=$(hashes)
        expect 0 run /dev/stdin --steps 2 --json < <(cat $input)
        same "$(hashes)" "$hash"
        expect 0 scale <(cat $input) --steps 2 --threads 1,2 --json
        same "$(hashes)" "$hash"
    done
    expect 1 run /dev/stdin < <(head -c 100 piped.silt)
    holds err '^/dev/stdin: .*cut short'
}

test_events_on_standard_output_add_to_a_log() {
    echo earlier >log
    "$silt" run scene.yaml --steps 1 --events /dev/stdout >>log
    same "$(head -n 2 log)" $'earlier\nstep,kind,body,other,x,y'
    holds log hash
}

test_failed_input_or_output_gives_status_1() {
    expect 1 run missing.yaml
    holds err '^missing.yaml: '
    expect 1 run scene.yaml --dump scene.yaml/dump
    expect 1 run scene.yaml --picture missing/picture.png
    holds err '^missing/picture.png: '
    echo 'size: [1048576, 1048576]' >vast.yaml
    expect 1 run vast.yaml --dump vast
    holds err 'dump-parts'
}

test_full_disk_keeps_the_old_file() {
    echo old >kept.json
    (
        ulimit -f 1
        expect 1 run scene.yaml --trace kept.json
    )
    holds err '^kept.json: '
    same "$(cat kept.json)" old
}

test_dumps_come_at_the_start_the_multiples_and_the_end() {
    expect 0 run scene.yaml --steps 5 --dump dump --dump-every 2 --json
    holds out '^\{"step": 5,'
    same "$(cat err)" ""
    same "$(echo dump/*)" "dump/0 dump/2 dump/4 dump/5"
    same "$(cd dump/5 && echo *)" "bodies.csv colors.png materials.png particles.csv shapes.csv"
    holds dump/0/bodies.csv '^0,150.0+,20.0+,1.50+,0.0+,4.0+,'
    same "$(tail -n +2 dump/5/bodies.csv | cut -d, -f1)" "$(seq 0 20)"
}

test_particles_are_counted_and_dumped() {
    echo '{size: [64, 64], particles: [{material: oil, rect: [10, 10, 8, 4], velocity: [3, 0]}]}' >drop.yaml
    expect 0 run drop.yaml --steps 0 --dump drop --json
    holds out '"particles": 8,'
    same "$(grep -cE '^1[0-7]\.[0-9]{4},1[0-3]\.[0-9]{4},3\.0000,0\.0000,11,4$' drop/0/particles.csv)" 8
}

test_events_and_probes_name_bodies_by_index_even_after_a_snapshot() {
    cat >shot.yaml <<'SCENE'
size: [300, 100]
gravity: [0, 0]
bodies:
  - {at: [100, 50], radius: 10, type: static, sensor: true}
  - {at: [200, 20], type: static}
  - {at: [10, 20], radius: 1, velocity: [600, 0], type: projectile}
  - {at: [10, 50], velocity: [600, 0]}
  - {at: [10, 80], radius: 1, velocity: [600, 0], type: projectile}
actions: [{ray: {from: [50, 20], to: [250, 20]}}, {ray: {from: [1, 1], to: [2, 2]}}, {nearest: {at: [0, 45]}}]
SCENE
    expect 0 run shot.yaml --steps 40 --events straight.csv --json
    holds out '\{"hit": true, "at": \[196.0000, 20.0000\], .*"material": null, "body": 1\},'
    holds out '\{"hit": false\},'
    holds out '\{"body": 3\}\]'
    same "$(cut -d, -f2-4 straight.csv | xargs)" "kind,body,other sensor_entered,0,3 sensor_left,0,3 hit,2,1 hit,4,"
    expect 0 run shot.yaml --steps 2 --save shot.silt
    expect 0 run shot.silt --steps 38 --events resumed.csv
    cmp straight.csv resumed.csv
    expect 1 run shot.yaml --events missing/events.csv
    holds err '^missing/events.csv: '
}

test_a_scene_reports_blasts_touches_and_reactions_and_freezes_what_is_not_active() {
    cat >game.yaml <<'SCENE'
size: [300, 100]
edges: [top, right]
active_regions: [[0, 0, 128, 100]]
paint: [{material: lava, rect: [100, 98, 20, 2]}, {material: water, rect: [100, 96, 20, 2]}]
bodies:
  - {at: [20, 90], reports: touches}
  - {at: [290, 20], velocity: [600, 0], reports: end}
  - {at: [20, 20], type: kinematic}
actions:
  - {step: 1, explode: {at: [60, 30], radius: 3}}
  - {step: 2, move_to: {body: 2, to: [50, 10]}}
  - {step: 29, touching: {body: 0}}
  - {step: 29, nearest: {at: [50, 10], range: 5}}
  - {step: 30, active_regions: []}
SCENE
    expect 0 run game.yaml --steps 40 --events events.csv --reactions reactions.csv --json
    same "$(cut -d, -f2-3 events.csv | xargs)" "kind,body blast, touch_began,0 world_left,1"
    holds events.csv '^2,blast,,,60.0000,30.0000$'
    holds events.csv '^32,world_left'
    holds out '\{"contacts": 1, "force": 20[0-9.]{3,}, "materials": \{"air": [0-9]+, "steel": [0-9]+\}, "body": 0\}'
    holds out '\{"body": 2\}'
    holds reactions.csv '^[0-9]+,10,12,[0-9]+,[0-9]+,[1-9][0-9]*,1[01][0-9]\.'
}

test_bench_gets_the_same_answers_every_way() {
    expect 0 bench rays targets layers pairs battle --steps 1 --json
    same "$(grep -oE '"same_answers": [0-9]+' out | sort -u)" '"same_answers": 10000'
    same "$(grep -oE '"pairs": [1-9][0-9]+' out | uniq -c | awk '{print $1}')" 2
    holds out '"shots_in_flight": 2[0-9]{4}'
}

test_memory_budget_leaves_the_hash_alone_and_warns_if_it_is_too_small() {
    echo '{size: [2000, 2000], paint: [{rect: [0, 0, 2000, 2000], fill: 0.9}]}' >large.yaml
    expect 0 run large.yaml --steps 2 --json
    local plain
    plain=$(hashes)
    expect 0 run large.yaml --steps 2 --json --memory-budget 1
    same "$(hashes)" "$plain"
    holds err 'budget of 1 MiB cannot be met'
}

test_a_snapshot_goes_on_as_the_scene_would() {
    expect 0 run scene.yaml --steps 30 --json --dump straight
    local straight
    straight=$(hashes)
    expect 0 run scene.yaml --steps 10 --save saved
    expect 0 run saved --steps 20 --json --dump resumed
    same "$(hashes)" "$straight"
    cmp straight/30/bodies.csv resumed/30/bodies.csv
    head -c 100 saved >short
    expect 1 run short
    holds err '^short: '
    cp saved before
    (
        ulimit -f 1
        expect 1 run scene.yaml --save saved
    )
    cmp saved before
}

test_dumped_colors_load_as_a_map() {
    expect 0 run scene.yaml --steps 0 --dump first --dump-parts colors
    expect 0 run first/0/colors.png --steps 0 --dump second --dump-parts colors
    cmp first/0/colors.png second/0/colors.png
}

test_pictures_and_traces_leave_the_hash_alone() {
    expect 0 run scene.yaml --steps 4 --threads 1 --json
    local plain
    plain=$(hashes)
    expect 0 run scene.yaml --steps 4 --threads 3 --simd baseline --json --trace trace.json --picture last.png \
        --frames film --frame-every 2 --view 0,0,100,50 --picture-size 64x32
    same "$(hashes)" "$plain"
    same "$(echo film/*)" "film/000000.png film/000001.png film/000002.png"
    cmp last.png film/000002.png
    holds trace.json '"ph":"X"'
    expect 0 run last.png --steps 0 --json
    holds out '"size": \[64, 32\]'
}

test_scale_reports_each_count_in_every_form() {
    expect 0 scale scene.yaml --steps 5 --threads 1,2,256 --json --csv scale.csv --svg scale.svg
    same "$(grep -c '"serial_share"' out) $(hashes | wc -l)" "3 1"
    same "$(cut -d, -f2 scale.csv | xargs)" "threads 1 2 256 4 8 16 32 64"
    same "$(tr -dc ',\n' <scale.csv | sort -u | wc -l)" 1
    same "$(grep -c '<circle' scale.svg)" 3
    expect 0 scale rain --steps 2 --threads 1
    holds out 'ignores memory bandwidth'
}

test_bench_gives_the_hash_of_the_same_run() {
    expect 0 run pile --steps 2 --json
    local plain
    plain=$(hashes)
    expect 0 bench pile --steps 2 --threads 1,2 --json
    same "$(hashes)" "$plain"
    same "$(head -c 1 out)" "{"
    holds out '"items": 20000, .*"overlap_p99"'
    expect 0 bench rain water fire --steps 1
    same "$(grep -cE '^[a-z]+ +silt +(7[6-9]|8[0-5])[0-9]{3} ' out)" 3
}

test_bench_runs_game_scenes_and_shipped_maps() {
    expect 0 bench skirmish storm valley --steps 3 --json
    same "$(grep -cE '"median_ms": [0-9].*"p99_ms": [0-9].*"memory_mib": [0-9]' out)" 3
    # Only the scene's own actions make rain.
    expect 0 run storm --steps 2 --json
    holds out '"particles": 50,'
    expect 0 bench --help
    for scene in rubble pyramid skirmish storm mine valley everything idle; do
        holds out "^  $scene "
    done
}

test_validate_prints_its_tables_and_draws_the_dam_break() {
    expect 0 validate --svg dam.svg
    same "$(grep -c 'ratio$' out) $(grep -c '<circle' dam.svg)" "6 13"
}

for name in $(compgen -A function test_); do
    "$name"
    echo "ok $name"
done
