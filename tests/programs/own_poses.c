#include "tests/support/assertions.h"
#include "tests/support/subprocess.h"

SUITE(own_poses, ON_GL);

Test(own_poses, the_example_runs_and_prints_heights) {
    const char *output = get_command_output("'" OWN_POSES "'");
    cr_assert(strstr(output, "the keel is at") && !strstr(output, "nan"), "%s", output);
}
