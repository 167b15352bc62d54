// Cascaded shadow maps for the sun: a near and a far map, each fitted to a depth range of the
// camera's frustum.
#ifndef THL_RENDER_SHADOWS_H
#define THL_RENDER_SHADOWS_H

#include "render/terrain/terrain_bounds.h"
#include "shaders/draw/layout.h"

typedef struct thl_shadows {
    uint32_t size; ///< 0 if shadows are disabled, in which case the texture is a placeholder.
    GLuint texture;
    GLuint framebuffers[THL_SHADOW_MAP_COUNT];
    // The maps of the current frame.
    uint32_t count;
    thl_camera_view light_views[THL_SHADOW_MAP_COUNT];
} thl_shadows;

/// Call thl_shadows_release even if this fails.
[[nodiscard]] thl_status thl_shadows_init(thl_shadows *shadows, const thl_gl *gl, uint32_t size,
                                          thl_error *error);

void thl_shadows_release(thl_shadows *shadows, const thl_gl *gl);

/// Fits the maps to `distance` metres of the frustum, starting near the closest terrain or water.
void thl_shadows_fit_to_view(thl_shadows *shadows, const thl_camera_view *camera_view,
                             const float to_sun[3], const thl_terrain_bounds *bounds,
                             float distance);

#endif
