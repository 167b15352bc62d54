// Selection outlines. The selected instances are drawn into a mask, whose border is then drawn over
// the frame.
#ifndef THL_RENDER_OUTLINE_H
#define THL_RENDER_OUTLINE_H

#include "render/meshes/instances.h"

typedef struct thl_outline {
    GLuint program;
    GLuint framebuffer;
    GLuint mask; ///< Created on first use.
    int32_t width, height;
} thl_outline;

/// Call thl_outline_release even if this fails.
[[nodiscard]] thl_status thl_outline_init(thl_outline *outline, const thl_render_context *context,
                                          thl_error *error);

void thl_outline_release(thl_outline *outline, const thl_gl *gl);

/// The depth test must be disabled.
[[nodiscard]] thl_status thl_outline_draw_mask(thl_outline *outline, thl_instances *instances,
                                               thl_culler *culler, thl_state_guard *guard,
                                               thl_error *error);

/// Blending must be enabled, and a vertex array bound.
void thl_outline_draw(const thl_outline *outline, thl_state_guard *guard, const thl_camera *camera);

#endif
