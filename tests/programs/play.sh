# Plays the demo, given as $1, with mouse and keys on the current display, and prints its output.
# Each step waits for the demo to respond, so a slow machine gives the same result.
set -eu

: >log
"$1" --vehicles 40 --dig 0 --size 640x400 --screenshot played.png >log &
demo=$!
trap 'kill $demo 2>/dev/null || true; cat log' EXIT

lines=0
send_and_wait() {
    [ $# -eq 0 ] || xdotool "$@"
    lines=$((lines + 1))
    waited=0
    until [ "$(wc -l <log)" -ge $lines ]; do
        kill -0 $demo
        [ $((waited += 1)) -lt 2400 ]
        sleep 0.05
    done
}

send_and_wait
window=$(xdotool search --name '^tidehaul$')
at="mousemove --window $window"
xdotool windowfocus "$window" $at 320 200

send_and_wait key space
send_and_wait key Tab
xdotool $at 320 300 mousedown 3 $at 320 390 mouseup 3 # Look down more steeply.
send_and_wait $at 30 380 click 1
send_and_wait $at 320 198 click 1
send_and_wait $at 440 260 click 3
send_and_wait key 2 click 1
send_and_wait key 3 $at 200 260 click 1
send_and_wait key 4 $at 220 150 click 1
send_and_wait $at 420 150 click 1

send_and_wait key 2 $at 300 200 mousedown 1 $at 400 200 mouseup 1 $at 440 260 click 1
send_and_wait $at 300 200 mousedown 3 $at 400 200 mouseup 3 $at 440 260 click 1
send_and_wait click --repeat 4 4 click 1

send_and_wait key bracketright
send_and_wait key equal
send_and_wait key Tab
xdotool key g
send_and_wait key space
sleep 1
send_and_wait key space
xdotool key Escape
wait $demo
