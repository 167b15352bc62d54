// Validates a thl_shot (the camera, target and time of a sprite or tile draw), and sets the OpenGL
// state for it.
#ifndef THL_RENDER_SHOT_H
#define THL_RENDER_SHOT_H

#include "render/common/camera_view.h"
#include "render/common/framebuffers.h"
#include "render/common/render_context.h"

#include <tidehaul/shot.h>

static constexpr double THL_MAX_SECONDS = 1e12;

[[nodiscard]] thl_status thl_check_shot(thl_framebuffer_cache *framebuffers,
                                        const thl_render_context *context, const thl_shot *shot,
                                        thl_camera_view *camera_view, thl_error *error);

/// Sets the state for blending two-sided quads into the shot's framebuffer.
void thl_shot_set_draw_state(const thl_shot *shot, const thl_camera_view *camera_view,
                             thl_state_guard *guard);

/// Sets the uniform of shaders/sprites/output.glsl.
void thl_shot_set_output_uniform(const thl_shot *shot, const thl_gl *gl, GLuint program,
                                 GLint location);

/// `seconds` must be from 0 to THL_MAX_SECONDS.
static inline uint64_t thl_to_milliseconds(double seconds) {
    return (uint64_t)(seconds * 1000 + 0.5);
}

#endif
