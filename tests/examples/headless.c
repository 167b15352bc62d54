#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/images.h"
#include "tests/support/subprocess.h"

#include <stdio.h>
#include <stdlib.h>

SUITE(headless, ON_GL);

#define EXAMPLE(name) "'" PROGRAMS "/tidehaul-" name "'"

static int count_occurrences(const char *needle, const char *haystack) {
    int count = 0;
    for (const char *cursor = haystack; (cursor = strstr(cursor, needle)); cursor++) {
        count++;
    }
    return count;
}

Test(headless, the_first_example_calls_at_most_ten_library_functions) {
    const char *names = get_command_output(NM " --undefined-only " FIRST_EXAMPLE_OBJECT);
    cr_assert(strstr(names, " thl_lift_borrow"));
    expect_within("library functions", count_occurrences(" thl_", names), 10);
}

static void expect_each_truck_to_arrive_twice(const char *output) {
    for (int truck = 0; truck < 3; truck++) {
        cr_expect(count_occurrences(format_text("truck %d arrived", truck), output) == 2, "%s",
                  output);
    }
}

Test(headless, the_fleet_example_runs_on_the_gpu) {
    const char *output = get_command_output(EXAMPLE("fleet"));
    cr_assert(!strstr(output, "on the CPU"), "%s", output);
    expect_each_truck_to_arrive_twice(output);
}

Test(headless, the_fleet_example_falls_back_to_the_reference_without_a_driver) {
    const char *output =
        get_command_output("__EGL_VENDOR_LIBRARY_FILENAMES=none " EXAMPLE("fleet"));
    cr_assert(strstr(output, "on the CPU, since none of the 0 EGL devices"), "%s", output);
    expect_each_truck_to_arrive_twice(output);
}

Test(headless, the_own_water_example_renders_waves) {
    get_command_output(EXAMPLE("own-water"));
    assert_image_has_detail(get_temporary_path("water.png"));
}

Test(headless, the_server_example_links_no_opengl_and_stays_in_lockstep) {
    cr_assert(!strstr(get_command_output("ldd " EXAMPLE("server")), "GL"));
    const char *output = get_command_output(EXAMPLE("server"));
    char hashes[2][17];
    int offset = 0;
    cr_assert(sscanf(output, "server: %16s player: %16s the ship is at (%n", hashes[0], hashes[1],
                     &offset) == 2 &&
                  offset > 0,
              "%s", output);
    cr_assert_str_eq(hashes[0], hashes[1]);
    cr_assert(strtod(output + offset, nullptr) > 70, "the ship has not sailed: %s", output);
}
