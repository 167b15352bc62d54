#!/usr/bin/env bash
# create.sh BUILD_DIRECTORY
#
# Writes BUILD_DIRECTORY/tidehaul-bundle.tar.gz from a finished release build: the demo, the
# benchmarks, the tests that run shaders, the shared libraries that they load, and run.sh.
set -euo pipefail

source_directory=$(cd "$(dirname "$0")" && pwd)
cd "$1"

readonly name=tidehaul-bundle max_bytes=40000000
readonly test_subsystems='gpu|lift|queries|render|sprites|tiles'
# The GPU driver is built for the target machine's C library, and CUDA is too large to include.
readonly excluded_libraries='^(ld-linux.*|lib(c|dl|m|pthread|resolv|rt|cufft|cudart|nv.*)\.so.*)$'
# A GPU driver may load newer versions of these, so run.sh uses them only where they are missing.
readonly fallback_libraries='^lib(EGL|GLdispatch|OpenGL|X11|Xau|Xdmcp|bsd|expat|ffi|gcc_s|md|stdc\+\+|xcb|z|zstd)\.so'

rm -rf "$name"
mkdir -p "$name"/{bin,tests,share,lib/fallback,licences}
mapfile -t tests < <(ninja -t targets all | sed -En "s#^(tests/test-($test_subsystems)\b[^:/]*): .*#\1#p")
cp "${tests[@]}" "$name/tests"
cp bin/tidehaul-{demo,colony,bench*} "$name/bin"
cp -r share/tidehaul "$name/share"
cp "$source_directory/run.sh" "$name/run"
cp "$source_directory/../../LICENSE" "$name/licences/tidehaul"

ldd "$name"/{bin,tests}/* | awk '$2 == "=>" && $3 ~ /^\// { print $1, $3 }' | sort -u -k 1,1 |
    while read -r soname path; do
        [[ ! $soname =~ $excluded_libraries ]] || continue
        destination=$name/lib
        [[ ! $soname =~ $fallback_libraries ]] || destination+=/fallback
        cp -L "$path" "$destination/$soname"
        if package=$(dpkg-query -S "*/$(uname -m)-linux-gnu/$soname" 2>/dev/null); then
            package=${package%%:*}
            cp -L "/usr/share/doc/$package/copyright" "$name/licences/$package"
        fi
    done
find "$name"/{bin,tests,lib} -type f -exec strip --strip-unneeded {} +

tar --create --gzip --owner=0 --group=0 --file "$name.tar.gz" "$name"
size=$(stat --format=%s "$name.tar.gz")
if ((size >= max_bytes)); then
    echo "$name.tar.gz has $size bytes, and must stay under $max_bytes" >&2
    exit 1
fi
echo "$PWD/$name.tar.gz"
