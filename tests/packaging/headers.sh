#!/usr/bin/env bash
# Each public header compiles alone as C and as C++, and uses no feature that a
# foreign-function interface lacks.
set -euo pipefail
cd "$(dirname "$0")/../../include"

warnings=(-Wall -Wextra -Wconversion -Wshadow -Wpedantic -Werror)
for header in tidehaul/*.h; do
    # Included twice, to test its include guard. The declaration keeps the file from being empty.
    source=$(printf '#include <%s>\n' "$header" "$header"; echo 'extern int game;')
    "${CC:-cc}" -x c -std=c11 "${warnings[@]}" -I. -fsyntax-only - <<<"$source"
    c++ -x c++ -std=c++11 "${warnings[@]}" -I. -fsyntax-only - <<<"$source"
    if grep -q '^[a-z].*);$' "$header" && ! grep -q '^extern "C" {$' "$header"; then
        echo "$header does not give its functions C linkage" >&2
        exit 1
    fi
done
printf '#include <%s>\n' tidehaul/*.h | "${CC:-cc}" -x c -std=c11 "${warnings[@]}" -I. -fsyntax-only -

# Rejects macros other than include guards, inline and variadic functions, unions and bit fields.
if sed 's|//.*||' tidehaul/*.h | grep -v '^#define TIDEHAUL_[A-Z_]*_H$' |
    grep -E '#\s*define|\b(inline|static|union)\b|\.\.\.|:\s*[0-9]+\s*[;,]'; then
    echo "a foreign-function caller cannot use the lines above" >&2
    exit 1
fi
