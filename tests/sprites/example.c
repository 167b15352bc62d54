#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/images.h"
#include "tests/support/subprocess.h"

SUITE(example, ON_GL | RELEASE_ONLY);

Test(example, the_colony_example_renders_many_sprites) {
    const char *command = format_text("'%s'", get_build_path("bin/tidehaul-colony"));
    cr_assert(strstr(get_command_output(command), "drew 150 sprites"));
    assert_image_has_detail(get_temporary_path("colony.png"));
}
