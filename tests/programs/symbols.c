#include "tests/support/assertions.h"
#include "tests/support/subprocess.h"

// Release only, because sanitized libraries also define the sanitizers' symbols.
SUITE(symbols, ON_GL | RELEASE_ONLY);

Test(symbols, every_global_symbol_in_the_libraries_has_the_prefix) {
    char *listing =
        get_command_output(NM " --extern-only --defined-only --format=just-symbols " LIBRARIES);
    cr_assert(strstr(listing, "thl_lift_create_gpu"));
    for (const char *name = strtok(listing, "\n"); name; name = strtok(nullptr, "\n")) {
        const bool is_file_heading = name[strlen(name) - 1] == ':';
        cr_expect(is_file_heading || strncmp(name, "thl_", 4) == 0, "%s has no prefix", name);
    }
}
