#!/usr/bin/env bash
# paths.sh static|shared
#
# Builds and runs the project in game/ with every integration method, outside the checkout.
# Each must print the same world hash.
set -euo pipefail
shopt -s inherit_errexit

linkage=$1
export CC=${CC:-cc}
script_directory=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

source="$work/tidehaul source"
shared=$([[ $linkage == shared ]] && echo ON || echo OFF)
# No optimisation, which keeps this quick. A library that asked for GLFW or SDL would fail.
options=(-G Ninja -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS="$shared" --no-warn-unused-cli
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    -DCMAKE_DISABLE_FIND_PACKAGE_glfw3=ON -DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON)

fail() {
    echo "$*" >&2
    exit 1
}

run_quietly() {
    "$@" >log 2>&1 || fail "$(cat log)"
}

expect_hash() {
    local printed
    printed=$("$@")
    [[ $printed =~ ^[0-9a-f]{16}$ && $printed == "${hash:=$printed}" ]] ||
        fail "$* printed '$printed', not $hash"
    echo "$*: $printed"
}

# Copies the working tree, without the programs, into a new Git repository.
copy_source() {
    mkdir "$source"
    cp -r "$script_directory"/../../{CMakeLists.txt,LICENSE,README.md,cmake,docs,include,shaders} \
        "$script_directory"/../../{assets,gpu,reference,render,sim} "$source"
    cp -r "$script_directory/game" game
    git -C "$source" init --quiet --initial-branch main
    git -C "$source" add .
    git -C "$source" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
        commit --quiet --message "Copy the source"
}

# build_game DIRECTORY [cmake options]
build_game() {
    run_quietly cmake -S game -B "$@" "${options[@]}"
    run_quietly cmake --build "$1"
    local flags
    flags=$(grep '"command".*/server.dir/' "$1/compile_commands.json" | grep -oE ' -[^ ]+' |
        grep -vE '^ -(I|isystem|o|c)' | sort -u | tr -d '\n')
    [[ $flags == " -ffast-math -fvisibility=hidden -std=gnu11" ]] ||
        fail "$1 compiles the game with$flags"
}

test_as_subproject() {
    build_game "$1" -DVIA="$1" -DSOURCE="$2" -DSERVER_ONLY=ON
    expect_hash "$1/server"
    local built
    built=$(find "$1" -name '*.o' -path '*tidehaul_*' -not -path '*tidehaul_sim*')
    [[ -z $built ]] || fail "a server that links only the simulation built $built"

    build_game "$1" -DSERVER_ONLY=OFF
    expect_hash "$1/game"
    ! grep -i criterion "$1/CMakeCache.txt" || fail "$1 looked for Criterion"
    [[ $(ctest --test-dir "$1" -N) == *"Total Tests: 0" ]] || fail "$1 added tests to the game's"
    run_quietly cmake --install "$1" --prefix nothing
    [[ ! -e nothing ]] || fail "$1 added files to the game's installation"
}

# Leaves only installed/ and archive/, both relocated from their original prefix.
install_and_pack() {
    run_quietly cmake -S "$source" -B library "${options[@]}" -DTIDEHAUL_PROGRAMS=OFF
    run_quietly cmake --build library --target package
    run_quietly cmake --install library --prefix "$work/original-prefix"
    mv original-prefix installed
    mkdir archive
    tar -xf library/tidehaul-*-"$linkage".tar.gz -C archive --strip-components 1
    rm -rf library "$source"
    [[ -s archive/share/tidehaul/sampling.glsl ]] || fail "the archive has no sampling.glsl"
}

# compile PROGRAM MODULES SOURCE...
compile() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs "$2")
    "$CC" -o "$1" game/haul.c "${@:3}" "${flags[@]}" -Wl,-rpath,"$libdir"
}

test_with_host_libraries() {
    glad --api gl:core=3.3 --extensions= --reproducible --quiet --out-path glad c --mx
    "$CC" -c -Iglad/include glad/src/gl.c
    "$CC" -c -x c -DSTB_IMAGE_IMPLEMENTATION -o stb.o - <<<'#include <stb/stb_image.h>'
    local own=(game/game.c gl.o stb.o "$script_directory/own_kiss_fft.c" -lm)
    compile own-libraries "$modules" "${own[@]}" -Dkiss_fft_scalar=float
    expect_hash ./own-libraries

    compile double "$modules" "${own[@]}" -Dkiss_fft_scalar=double
    [[ $(./double 2>&1 || true) == *"own kiss_fft is not for floats"* ]] ||
        fail "a KissFFT for doubles was not rejected"
    compile renamed "$modules" "${own[@]}" -Dkiss_fft_scalar=double \
        -Dkiss_fft=game_fft -Dkiss_fft_alloc=game_fft_alloc
    expect_hash ./renamed
}

check_symbols() {
    local table=--extern-only libraries=("$libdir"/*.a)
    if [[ $linkage == shared ]]; then
        table=--dynamic libraries=("$libdir"/*.so)
    fi
    nm "$table" --defined-only --format=just-symbols "${libraries[@]}" | sort -u >defined
    ! grep -vE '^thl_|:$|^$' defined || fail "those symbols have no prefix"
    sed 's|//.*||' installed/include/tidehaul/*.h | grep -v typedef | grep -oP '\bthl_\w+(?=\([^*])' |
        sort -u >public
    comm -23 public defined >missing
    [[ ! -s missing ]] || fail "declared, but not in the libraries: $(cat missing)"
    if [[ $linkage == shared ]]; then
        nm --dynamic --undefined-only --format=just-symbols "${libraries[@]}" | grep '^thl_' |
            sort -u | comm -23 - public >imported
        comm -23 defined public | grep '^thl_' | diff imported - ||
            fail "internal symbols must be exported exactly if another library imports them"
        grep '^thl_' "$script_directory/../../cmake/internal_exports.txt" | sort | diff imported - ||
            fail "cmake/internal_exports.txt lists a function that no library imports"
    fi

    # Every other undefined symbol must be declared by ISO C's headers. GCC merges sin and cos into sincos.
    {
        printf '#include <%s.h>\n' ctype errno locale math stdio stdlib string
        echo 'void use(void) {'
        nm "$table" --undefined-only --format=just-symbols "${libraries[@]}" |
            grep -vE '^(_|thl_|kiss_fft|spng_|XML_|json_|libdeflate_|modp_b64_|ZSTD_|egl|sincos)|:$|^$' | sed 's/@.*//; s/.*/(void)&;/'
        echo '}'
    } | "$CC" -x c -std=c11 -fsyntax-only -
}

copy_source
test_as_subproject subdirectory "$source"
test_as_subproject fetch "file://${source// /%20}"
install_and_pack

for prefix in installed archive; do
    build_game "from-$prefix" -DVIA=package -DCMAKE_PREFIX_PATH="$work/$prefix"
    expect_hash "from-$prefix/game"
done
build_game no-dependencies -DVIA=package -DCMAKE_PREFIX_PATH="$work/installed" -DSERVER_ONLY=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_kissfft=ON -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
expect_hash no-dependencies/server

PKG_CONFIG_PATH=$(find "$work/installed" -name pkgconfig)
export PKG_CONFIG_PATH
libdir=$(pkg-config --variable=libdir tidehaul-sim)
modules="tidehaul-assets tidehaul-context tidehaul-reference tidehaul-render"
compile pkg-config-server tidehaul-sim game/server.c
expect_hash ./pkg-config-server
compile pkg-config-game "$modules" game/game.c
expect_hash ./pkg-config-game
compile plugin.so "$modules" game/game.c -shared -fPIC -Wl,--no-undefined

test_with_host_libraries
check_symbols
if [[ $linkage == shared ]]; then
    python3 "$script_directory/foreign.py" "$libdir" "$(pkg-config --modversion tidehaul-sim)"
fi
