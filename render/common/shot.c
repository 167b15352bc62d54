#include "render/common/shot.h"

thl_shot thl_shot_in_world(const thl_camera *camera, const thl_lift *lift) {
    thl_shot shot = {.last_layer = UINT8_MAX, .light = {1, 1, 1}, .tests_depth = true};
    if (camera) {
        shot.camera = *camera;
    }
    if (lift) {
        shot.origin = thl_get_scene_frame(lift).origin;
    }
    return shot;
}

thl_shot thl_shot_flat(thl_point centre, double pixels_per_metre, int32_t width, int32_t height) {
    const thl_camera camera = {
        .view = {[0] = 1, [6] = 1, [9] = -1, [15] = 1},
        .projection = {[0] = (float)(2 * pixels_per_metre / width),
                       [5] = (float)(2 * pixels_per_metre / height),
                       [10] = -0.5F / THL_MAX_HEIGHT,
                       [15] = 1},
        .viewport = {0, 0, width, height},
    };
    thl_shot shot = thl_shot_in_world(&camera, nullptr);
    shot.origin = centre;
    shot.tests_depth = false;
    return shot;
}

thl_status thl_check_shot(thl_framebuffer_cache *framebuffers, const thl_render_context *context,
                          const thl_shot *shot, thl_camera_view *camera_view, thl_error *error) {
    THL_REQUIRE_POINTER(shot, error);
    THL_TRY(thl_check_point("origin", shot->origin, error));
    THL_TRY(thl_check_range("seconds", shot->seconds, 0, THL_MAX_SECONDS, error));
    THL_TRY(thl_check_colour("light", shot->light, error));
    THL_REQUIRE(shot->first_layer <= shot->last_layer, error,
                "first_layer must not be greater than last_layer");
    THL_TRY(thl_camera_view_init(camera_view, &shot->camera, shot->origin, error));
    return thl_check_colour_target(framebuffers, context, shot->framebuffer, error);
}

void thl_shot_set_draw_state(const thl_shot *shot, const thl_camera_view *camera_view,
                             thl_state_guard *guard) {
    thl_guard_reset_draw_state(guard);
    thl_camera_view_set_target(camera_view, guard, shot->framebuffer);
    thl_guard_set_state(guard, GL_FRAMEBUFFER_SRGB, shot->linear_output);
    thl_guard_set_state(guard, GL_DEPTH_TEST, shot->tests_depth);
    thl_guard_set_state(guard, GL_DEPTH_WRITEMASK, GL_FALSE);
    thl_guard_set_state(guard, GL_CULL_FACE, GL_FALSE);
    thl_guard_set_state(guard, GL_BLEND, GL_TRUE);
}

void thl_shot_set_output_uniform(const thl_shot *shot, const thl_gl *gl, GLuint program,
                                 GLint location) {
    gl->ProgramUniform4f(program, location, shot->light[0], shot->light[1], shot->light[2],
                         shot->linear_output);
}
