// The camera, lighting and colour uniforms of shaders/draw/view.glsl.
#ifndef THL_RENDER_VIEW_UNIFORMS_H
#define THL_RENDER_VIEW_UNIFORMS_H

#include "render/shadows.h"

#include <tidehaul/render.h>

typedef struct thl_view_uniforms {
    float eye[3], perspective;
    float rays[3][4];
    float to_sun[3], cloud_cover;
    float sunlight[3], linear_output;
    float sky[3], fog_end;
    float horizon[3], visibility;
    float deep_water[3], far_z;
    float shallow_water[3], cloud_drift;
    float sand[3], pier_spacing;
    float grass[4], upland[4], rock[4], deck[4];
    float outline[3], outline_pixels;
    float shadow_transforms[THL_SHADOW_MAP_COUNT][16];
    /// The texel size in metres, or 0 for an unused map.
    float shadow_texels[THL_SHADOW_MAP_COUNT];
    float noise_origin[2];
} thl_view_uniforms;

static_assert(sizeof(thl_view_uniforms) == 400, "must match the GLSL layout");

/// Validates `scenery`, and then writes the uniforms that depend on it.
[[nodiscard]] thl_status thl_view_set_scenery(thl_view_uniforms *view, const thl_scenery *scenery,
                                              bool linear_output, thl_error *error);

void thl_view_set_frame(thl_view_uniforms *view, double sea_seconds,
                        const thl_camera_view *camera_view);

void thl_view_set_shadows(thl_view_uniforms *view, const thl_shadows *shadows);

/// Generates the tileable noise for clouds, foam and terrain detail.
[[nodiscard]] thl_status thl_create_noise_texture(const thl_render_context *context,
                                                  GLuint *texture, thl_error *error);

#endif
