// An off-screen framebuffer, with a renderer that has the examples' meshes and materials.
#ifndef SCENES_RENDER_TARGET_H
#define SCENES_RENDER_TARGET_H

#include "examples/scenes/orbit_camera.h"
#include "examples/scenes/prop_models.h"

#include <glad/gl.h>

typedef struct render_target {
    GladGLContext gl;
    thl_renderer *renderer;
    uint32_t materials[FINISH_COUNT];
    uint32_t prop_meshes[PROP_KIND_COUNT];
    int samples; ///< MSAA samples per pixel, or 0 for none.
    GLuint framebuffer, resolve_framebuffer;
    GLuint renderbuffers[3]; ///< Colour, depth and resolved colour.
    int width, height;
} render_target;

/// Initializes `target` without a renderer. The current context must support OpenGL 4.5.
void render_target_init_2d(render_target *target, thl_gl_loader loader, int samples);

/// Initializes `target` with a renderer. Call render_target_release even after a failure.
[[nodiscard]] thl_status render_target_init(render_target *target, const thl_renderer_desc *desc,
                                            thl_gl_loader loader, int samples, thl_error *error);

void render_target_release(render_target *target);

/// Resizes, binds and clears the framebuffer, and sets the clip space and the reversed depth test
/// that orbit_get_camera assumes.
void render_target_begin(render_target *target, int width, int height);

/// Calls render_target_begin, then draws the renderer's lift from `view`.
[[nodiscard]] thl_status render_target_draw(render_target *target, int width, int height,
                                            const orbit_view *view, thl_error *error);

/// Copies the image to `framebuffer`, which must have the same size.
void render_target_blit(const render_target *target, GLuint framebuffer);

/// Returns RGB pixels, top row first, which the caller frees; or nullptr if out of memory.
uint8_t *render_target_read_pixels(const render_target *target);

#endif
