// The debug labels of the objects that drawing creates.
#include "tests/support/assertions.h"
#include "tests/support/full_scene.h"
#include "tests/support/gl_spy.h"

SUITE(labels, ON_GL);

Test(labels, every_object_has_a_label_without_debug_groups) {
    const render_fixture *target = create_render_fixture(get_convention_desc(0, 48, 48));
    const int host_object_count = count_gl_objects() - count_labelled_gl_objects();
    full_scene scene = create_full_scene(thl_gpu_defaults(spy_loader));
    draw_full_scene(&scene, target);
    const int labelled_count = count_labelled_gl_objects();
    cr_expect(labelled_count > 0 && count_gl_objects() - labelled_count == host_object_count);
    destroy_full_scene(&scene);
}
