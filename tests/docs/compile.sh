#!/usr/bin/env bash
# Compiles each C block of the README and the manual. docs/building.md has the rules.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

printf '#include <%s>\n' include/tidehaul/*.h >"$work/headers.h"

awk -v work="$work" '
    /^ *```c$/ { inside = 1; is_file = 0; code = "#line " FNR + 1 " \"" FILENAME "\"\n"; next }
    inside && /^ *```/ {
        inside = 0
        file = work "/" ++count ".c"
        if (given) print "extern " given >file
        print (is_file ? code : "void block(void) {\n" code "}") >file
        close(file)
    }
    inside { is_file += /^(static |int main).*\) \{$/; code = code $0 "\n"; next }
    { given = "" }
    /^ *<!-- given: .* -->$/ { given = $0; gsub(/^ *<!-- given: | -->$/, "", given); gsub(/; /, "; extern ", given) }
' README.md docs/*.md

"${CC:-cc}" -std=c11 -Wall -Wextra -Wconversion -Wpedantic -Werror -fsyntax-only \
    -Wno-unused -Wno-missing-field-initializers -I. -Iinclude \
    -include tests/docs/given.h -include "$work/headers.h" "$work"/*.c
echo "compiled $(find "$work" -name '*.c' | wc -l) blocks"
