# Drives the real window on a display of its own. Sourced by `remake` and `smoke`.
# Needs Xvfb, xdotool and ImageMagick. MLIRSCOPE names a binary to use; without it, one is built.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

for tool in Xvfb xdotool import convert; do
    command -v "$tool" > /dev/null || { echo "$0 needs $tool" >&2; exit 2; }
done
if [[ -z ${MLIRSCOPE:-} ]]; then
    cargo build --quiet
    MLIRSCOPE=${CARGO_TARGET_DIR:-target}/debug/mlirscope
fi

scratch=$(mktemp -d)
app=
Xvfb -displayfd 3 -screen 0 1440x900x24 -nolisten tcp -noreset 3> "$scratch/display" 2> "$scratch/xvfb.log" &
server=$!
trap 'kill $app $server 2> /dev/null; wait; rm -rf "$scratch"' EXIT
until [[ -s $scratch/display ]]; do
    kill -0 "$server" 2> /dev/null || { cat "$scratch/xvfb.log" >&2; exit 2; }
    sleep 0.1
done
export DISPLAY=":$(< "$scratch/display")" MLIRSCOPE_SETTINGS=$scratch/settings.json

# start light|dark ARGUMENT...: a fresh window, in place of the last.
start() {
    [[ -z $app ]] || { kill "$app"; wait "$app" || true; }
    echo "{\"version\": 1, \"appearance\": \"$1\"}" > "$MLIRSCOPE_SETTINGS"
    "$MLIRSCOPE" "${@:2}" <&0 &
    app=$!
    local window
    window=$(timeout 60 xdotool search --sync --onlyvisible --name mlirscope | head -n 1)
    xdotool windowfocus "$window" mousemove 1439 899
    rest
}

# Waits until the screen is not blank and has stopped changing.
rest() {
    local last= now
    for _ in {1..120}; do
        sleep 0.5
        kill -0 "$app"
        now=$(import -window root -format '%k %#' info:)
        [[ $now != "$last" || ${now%% *} -lt 20 ]] || return 0
        last=$now
    done
    echo "the window does not come to rest" >&2
    return 1
}

press() { for key in "$@"; do xdotool key "$key"; rest; done; }
write() { xdotool type -- "$1"; rest; }
# Runs a command of the palette.
run() { press ctrl+k; write "$1"; press Return; }
# Selects the first op that a search finds, and leaves the search.
find_op() { press ctrl+f; write "$1"; press Return Escape Escape; }
capture() { import -window root -strip "$1"; }
