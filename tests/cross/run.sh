#!/usr/bin/env bash
# run.sh DIRECTORY
#
# Builds for x86-64 Linux, Windows and aarch64 Linux in DIRECTORY. Each must reach the stored world
# hash, by itself and from the saves of the other two. The Windows build is of DLLs, and also runs
# the GPU back end.
set -euo pipefail

script_directory=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"

platforms=(linux windows aarch64)
export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
WINEPATH=$(dirname "$(x86_64-w64-mingw32-gcc -print-file-name=libwinpthread-1.dll)")
export WINEPATH

# A cross compiler must not see the rest of this machine's headers.
mkdir -p include
ln -sfn /usr/include/{cglm,kissfft,expat*.h,jansson*.h,libdeflate.h,modp_*.h,spng.h,zstd*.h,xxhash.h} include

# build PLATFORM [cmake options]
build() {
    echo "building for $1"
    cmake -S "$script_directory" -B "$@" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DCMAKE_INCLUDE_PATH="$PWD/include" >/dev/null
    cmake --build "$1" -- --quiet
}

run_stored_hash_test() {
    case $1 in
    linux) linux/bin/test-stored-hash ;;
    windows) wine windows/bin/test-stored-hash.exe ;;
    aarch64) qemu-aarch64 -L /usr/aarch64-linux-gnu aarch64/bin/test-stored-hash ;;
    esac | sed "s/^/  /"
}

build linux
clang_options=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_LINKER_TYPE=LLD)
build windows "${clang_options[@]}" -DCMAKE_SYSTEM_NAME=Windows \
    -DCMAKE_C_COMPILER_TARGET=x86_64-w64-mingw32 -DBUILD_SHARED_LIBS=ON
# The files that no Linux build has, which ./dev lint therefore cannot check.
# MinGW's window style macros paste a lowercase suffix, at no source location that NOLINT could mark.
clang-tidy-22 --quiet -p windows --checks=-readability-uppercase-literal-suffix \
    "$script_directory"/*.c "$script_directory/../../gpu/context/wgl.c"
build aarch64 "${clang_options[@]}" -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu

echo "the GPU back end on windows"
xvfb-run --auto-servernum sh -c 'wine windows/bin/test-contexts.exe && wineserver --wait' | sed "s/^/  /"

rm -rf saves
for platform in "${platforms[@]}"; do
    echo "$platform"
    mkdir -p "saves/$platform"
    SAVE_EXPORT_DIR=saves/$platform run_stored_hash_test "$platform"
    diff -r saves/linux "saves/$platform"
    [[ -s saves/$platform/1.save ]]
done
for platform in "${platforms[@]}"; do
    for other in "${platforms[@]}"; do
        if [[ $other != "$platform" ]]; then
            echo "$platform, from the saves of $other"
            SAVE_IMPORT_DIR=saves/$other run_stored_hash_test "$platform"
        fi
    done
done
echo "every platform wrote the same saves, and reached the stored hash from each"
