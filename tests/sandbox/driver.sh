# shellcheck shell=bash
# Drives a sandbox on a private X server with real key and mouse events, and reads its screenshots.
# It needs SANDBOX and PNG_INSPECT. Positions are in world pixels, for a world of 640 x 400 that fills the view.

SIDEBAR_WIDTH=224
ZOOM=2
TIMEOUT=60 # seconds; only a failure waits this long

sandbox_pid=
server_pid=

fail() {
    echo "FAILED ${test_name:-}: $*"
    [[ ! -f log ]] || cat log
    exit 1
}

# eventually COMMAND...: repeats it until it succeeds.
eventually() {
    local deadline=$((SECONDS + TIMEOUT))
    until "$@"; do
        ((SECONDS < deadline)) || fail "never true: $*"
        [[ -z $sandbox_pid ]] || kill -0 "$sandbox_pid" || fail "the sandbox ended before: $*"
        sleep 0.05
    done
}

same() {
    [[ $1 == "$2" ]] || fail "$3: got '$1', wanted '$2'"
}

start_server() {
    Xvfb -displayfd 3 -noreset -nolisten tcp -screen 0 1600x1000x24 3>display 2>server.log &
    server_pid=$!
    eventually test -s display
    DISPLAY=:$(<display)
    # Without OpenGL there is no driver to be slow, or to leak under a sanitizer.
    export DISPLAY SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
    # SDL is kept off the user's message buses. It never frees that library's own tables.
    export DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled:
    echo leak:libdbus-1 >leaks
    export LSAN_OPTIONS=suppressions=$PWD/leaks
}

stop_all() {
    local pid
    for pid in $sandbox_pid $server_pid; do
        kill "$pid" 2>/dev/null || true
    done
    wait
}

titled() {
    window=$(xdotool search --onlyvisible --name "^$1 - Silt\$" 2>/dev/null)
}

# start NAME [ARGUMENT...]: opens the sandbox and waits for a window that shows the file NAME.
start() {
    rm -f silt-*.png
    shots=0
    "$SANDBOX" "${@:2}" 2>log &
    sandbox_pid=$!
    eventually titled "$1"
    xdotool windowfocus --sync "$window"
    screenshot
}

quit() {
    press ctrl+q
    wait "$sandbox_pid" || fail "exit status $?"
    sandbox_pid=
}

press() {
    xdotool key "$@"
}

point_in_window() {
    xdotool mousemove --window "$window" "$1" "$2"
}

point() {
    point_in_window $((SIDEBAR_WIDTH + ZOOM * $1)) $((ZOOM * $2))
}

click() {
    point "$1" "$2"
    xdotool click 1
}

# drag BUTTON X Y TO_X TO_Y
drag() {
    point "$2" "$3"
    xdotool mousedown "$1"
    point "$4" "$5"
    xdotool mouseup "$1"
}

# The screenshot waits its turn behind earlier input, so it shows all that input's effect.
screenshot() {
    shot=silt-$((++shots)).png
    press F12
    eventually test -f "$shot"
}

color() {
    "$PNG_INSPECT" "$shot" $((SIDEBAR_WIDTH + ZOOM * $1)) $((ZOOM * $2))
}

# expect X Y COLOR WHAT
expect() {
    same "$(color "$1" "$2")" "$3" "$4"
}

expect_not() {
    [[ $(color "$1" "$2") != "$3" ]] || fail "$4: still $3"
}

# shows X Y COLOR: takes a new screenshot to see.
shows() {
    screenshot
    [[ $(color "$1" "$2") == "$3" ]]
}

shows_other_than() {
    ! shows "$@"
}

# A checksum of the view, above where notices appear.
view() {
    "$PNG_INSPECT" "$shot" "$SIDEBAR_WIDTH" 0 1280 700
}

# looks_like SHOT WHAT: smooth edges are rounded differently in pieces than in a whole picture.
looks_like() {
    local difference
    difference=$("$PNG_INSPECT" "$shot" "$SIDEBAR_WIDTH" 0 1280 700 "$1")
    ((difference <= 2)) || fail "$2 differs by $difference"
}

logged() {
    grep -q -- "$1" log
}
