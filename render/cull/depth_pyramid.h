// The depth pyramid (hierarchical Z-buffer) for occlusion culling. Each texel holds the farthest
// depth in a square of the screen, and each level covers larger squares.
#ifndef THL_RENDER_DEPTH_PYRAMID_H
#define THL_RENDER_DEPTH_PYRAMID_H

#include "render/common/framebuffers.h"
#include "shaders/cull/layout.h"

#include <tidehaul/camera.h>

typedef struct thl_depth_desc {
    GLenum format;
    GLint samples, width, height;
} thl_depth_desc;

typedef struct thl_depth_pyramid {
    GLuint programs[2]; ///< For single-sampled and multisampled depth.
    GLuint framebuffer;
    GLuint depth_copy; ///< A copy of the host's depth buffer, which need not be a texture.
    thl_depth_desc depth_desc;
    /// The copy in the previous format, kept so that alternating between two formats does not
    /// reallocate.
    GLuint previous_copy;
    thl_depth_desc previous_desc;
    thl_gl_buffer texels;
    int32_t levels[THL_PYRAMID_LEVELS][4]; ///< Width, height and first texel.
    float depth_tolerance;                 ///< The maximum rounding error of the depth format.
} thl_depth_pyramid;

/// Call thl_depth_pyramid_release even if this fails.
[[nodiscard]] thl_status thl_depth_pyramid_init(thl_depth_pyramid *pyramid,
                                                const thl_render_context *context,
                                                thl_error *error);

void thl_depth_pyramid_release(thl_depth_pyramid *pyramid, const thl_gl *gl);

[[nodiscard]] thl_status thl_depth_pyramid_build(thl_depth_pyramid *pyramid, thl_state_guard *guard,
                                                 const thl_camera *camera,
                                                 thl_framebuffer_info framebuffer,
                                                 thl_error *error);

#endif
