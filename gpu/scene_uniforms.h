#ifndef THL_GPU_SCENE_UNIFORMS_H
#define THL_GPU_SCENE_UNIFORMS_H

#include <tidehaul/sea.h>

/// The uniform block of shaders/scene.glsl.
typedef struct thl_scene_uniforms {
    int32_t origin[2];
    int32_t tile_shift;
    uint32_t page_hash_shift;
    float metres_per_unit;
    float tiles_per_metre;
    float tiles_per_unit;
    float sea_level;
    uint32_t patch_per_unit_high[THL_MAX_CASCADES];
    uint32_t patch_per_unit_low[THL_MAX_CASCADES];
    float patches_per_metre[THL_MAX_CASCADES];
    float fade_depth[THL_MAX_CASCADES];
    int32_t keyframe_layers[2];
    int32_t cascade_count;
    float frame_blend;
    float mean_wavelength[2][THL_MAX_CASCADES];
    float tide[2];
    float significant_height[2];
} thl_scene_uniforms;

static_assert(sizeof(thl_scene_uniforms) == 160, "must match the GLSL layout");

#endif
