#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"

#include <tidehaul/context.h>

SUITE(context, ON_GL | ON_ZINK);

static thl_lift *try_create_with_desc(thl_gpu_desc gpu) {
    return thl_lift_create_gpu(&(thl_lift_desc){}, &gpu, &last_error);
}

Test(context, a_version_below_4_5_is_rejected_with_its_version_string) {
    const char *const versions[] = {"4.4 (Core Profile)", "4.1 Metal", "3.3", "OpenGL ES 3.2"};
    for (size_t i = 0; i < THL_COUNT_OF(versions); i++) {
        spy.version = versions[i];
        assert_create_fails(try_create_with_desc(thl_gpu_defaults(spy_loader)), THL_ERROR_DEVICE,
                            format_text("4.5 is needed, but the context is \"%s\"", versions[i]));
    }
    cr_assert(count_gl_objects() == 0);
}

Test(context, lift_creation_fails_without_a_current_context) {
    thl_context_destroy(assert_created(thl_context_create(&(thl_context_desc){}, &last_error)));
    assert_create_fails(try_create_with_desc(thl_gpu_defaults(thl_context_loader)),
                        THL_ERROR_DEVICE, "no OpenGL context");
}

Test(context, created_contexts_request_reset_notification) {
    GLint strategy = 0;
    get_test_gl()->GetIntegerv(GL_RESET_NOTIFICATION_STRATEGY, &strategy);
    cr_assert(strategy == GL_LOSE_CONTEXT_ON_RESET);
}

Test(context, a_bad_descriptor_is_rejected_with_the_field_name) {
    assert_create_fails(thl_context_create(nullptr, &last_error), THL_ERROR_ARGUMENT, "desc");
    assert_create_fails(try_create_with_desc(thl_gpu_defaults(nullptr)), THL_ERROR_ARGUMENT,
                        "loader");
    assert_create_fails(
        try_create_with_desc((thl_gpu_desc){.loader = spy_loader, .max_wait_seconds = NAN}),
        THL_ERROR_ARGUMENT, "max_wait_seconds");
}

Test(context, the_pose_buffer_keeps_its_name_and_layout_as_the_fleet_grows) {
    thl_lift *lift = create_gpu_lift(nullptr, nullptr, nullptr);
    const GLuint buffer = thl_lift_get_pose_buffer(lift);
    for (uint32_t count = 1; count <= 10000; count *= 100) {
        const thl_pose2 *poses = create_random_poses(count, BOAT, 100, count);
        step_lift_to(lift, get_full_hand_over(poses, count), 0);
        thl_frame_pose last;
        get_test_gl()->GetNamedBufferSubData(buffer, (GLintptr)((count - 1) * sizeof last),
                                             sizeof last, &last);
        cr_assert(last.type == BOAT && last.position[2] == poses[count - 1].z);
    }
}

Test(context, a_performance_hint_from_the_driver_does_not_fail_a_test) {
    get_test_gl()->DebugMessageInsert(GL_DEBUG_SOURCE_THIRD_PARTY, GL_DEBUG_TYPE_PERFORMANCE, 1,
                                      GL_DEBUG_SEVERITY_MEDIUM, -1,
                                      "a buffer was moved to host memory");
    cr_assert(count_gl_messages() == 0);
}
