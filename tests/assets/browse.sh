# Runs the demo, given as $1, on map.tmx in a window. Drags it 16 pixels left and 8 down, and doubles
# its size about the window's middle.
set -eu

: >log
# LeakSanitizer would report leaks in the X11 client libraries.
ASAN_OPTIONS=detect_leaks=0 "$1" --map map.tmx --size 128x64 --camera 4:2:0:0:8 --screenshot shot.png >log &
demo=$!
trap 'kill $demo 2>/dev/null || true' EXIT
until [ -s log ]; do
    kill -0 $demo
    sleep 0.05
done

window=$(xdotool search --name '^tidehaul$')
at="mousemove --window $window"
xdotool windowfocus "$window" $at 80 24 mousedown 1 $at 64 32 mouseup 1 click --repeat 4 4 key h key Escape
wait $demo
