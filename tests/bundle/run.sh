#!/usr/bin/env bash
# run [OUTPUT_DIRECTORY]
#
# Runs tidehaul's demo, OpenGL tests and OpenGL benchmarks on this machine's GPU, and writes a report
# to OUTPUT_DIRECTORY (default: tidehaul-report). The exit status is 1 if any of them failed.
set -uo pipefail

bundle=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:-tidehaul-report}" && cd "${1:-tidehaul-report}" || exit 2
scratch=$(mktemp -d) || exit 2
trap 'rm -rf "$scratch"' EXIT

# Links the fallback libraries that the dynamic loader does not find on this machine.
link_missing_libraries() {
    local installed library
    installed=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p)
    for library in "$bundle"/lib/fallback/*; do
        [[ $installed == *"${library##*/} (libc6,"[xA]* ]] || ln -s "$library" "$scratch"
    done
}

# run_step LABEL LOG COMMAND...
run_step() {
    local start=$SECONDS result=passed
    "${@:3}" >"$2" 2>&1 || result=FAILED
    echo "$1: $result in $((SECONDS - start)) s; see $2" | tee -a report.txt
    [[ $result == passed ]]
}

# Its output must be redirected to tests.log.
run_tests() {
    local program status=0
    for program in "$bundle"/tests/*; do
        echo "== ${program##*/}"
        # Each test is a process with an OpenGL context of its own.
        "$program" --jobs 8 --timeout 120 --verbose || status=1
    done
    # Criterion counts a test as passed before its process cleans up and exits.
    ! grep -qE 'OpenGL says|crashed during' tests.log && return "$status"
}

link_missing_libraries
export LD_LIBRARY_PATH=$bundle/lib:$scratch${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

echo "system: $(uname -srm)" | tee report.txt
status=0
run_step demo demo.log "$bundle/bin/tidehaul-demo" --headless --vehicles 2700 --wind 12 \
    --size 1920x1080 --screenshot screenshot.png || status=1
run_step tests tests.log run_tests || status=1
run_step benchmarks benchmarks.log "$bundle/bin/tidehaul-bench" --quick --csv benchmarks.csv \
    ocean ocean-frame poses latency queries frame sprites tiles || status=1
{
    grep -m 1 'OpenGL' benchmarks.log
    awk '/Synthesis/ { passed += $7; failed += $10 }
         END { print passed + 0 " tests passed, " failed + 0 " failed" }' tests.log
    grep '^\[FAIL\]' tests.log
} | tee -a report.txt
echo "the report is in $PWD"
exit "$status"
