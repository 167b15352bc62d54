#!/usr/bin/env bash
# Configuration rejects an old compiler or xxHash, with a message that names the version it found.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# configure_project [cmake options]
configure_project() {
    cmake --fresh -S "$root" -B build -G Ninja -DTIDEHAUL_{ASSETS,GPU,REFERENCE}=OFF "$@" 2>&1
}

# expect_rejection MESSAGE_REGEX [cmake options]
expect_rejection() {
    local output
    if output=$(configure_project "${@:2}") || [[ ! $(tr -s ' \n' ' ' <<<"$output") =~ $1 ]]; then
        echo "expected configuration to fail with '$1', but it printed: $output" >&2
        exit 1
    fi
}

# write_xxhash_header MAJOR MINOR
write_xxhash_header() {
    printf '#define XXH_VERSION_MAJOR    %d\n#define XXH_VERSION_MINOR    %d\n' "$1" "$2" >xxhash.h
}

write_xxhash_header 0 7
expect_rejection 'requires xxHash 0\.8 .* is version 0\.7' -DTIDEHAUL_xxhash_DIR="$work"
write_xxhash_header 0 8
configure_project -DTIDEHAUL_xxhash_DIR="$work"

# CMake reads a compiler's version from these macros.
expect_rejection 'requires GCC 16 or Clang 22.* is (GNU 15|Clang 21)\.' \
    -DCMAKE_C_FLAGS='-U__GNUC__ -D__GNUC__=15 -U__clang_major__ -D__clang_major__=21'
