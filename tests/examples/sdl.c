#include "tests/support/assertions.h"
#include "tests/support/subprocess.h"

// Release only, because the sanitizers would report leaks in the X11 client libraries.
SUITE(sdl, ON_GL | RELEASE_ONLY);

Test(sdl, the_sdl_example_draws_poses_from_its_simulation_thread) {
    const char *output =
        get_command_output("xvfb-run --auto-servernum '" PROGRAMS "/tidehaul-sdl-host' 5");
    cr_assert(strstr(output, "drew 60 boats"), "%s", output);
}
