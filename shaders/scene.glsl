// The uniforms of every shader that samples the ground or the sea. The layout matches
// gpu/scene_uniforms.h.
#include "scene_bindings.h"

layout(std140, binding = THL_SCENE_BINDING) uniform ThlScene {
    ivec2 origin; // In fixed point.
    int tile_shift;
    uint page_hash_shift;
    float metres_per_unit;
    float tiles_per_metre;
    float tiles_per_unit;
    float sea_level;
    // One component per cascade.
    uvec4 patch_per_unit_high;
    uvec4 patch_per_unit_low;
    vec4 patches_per_metre;
    vec4 fade_depth;
    ivec2 keyframe_layers; // The first texture layer of each of the two interpolated keyframes.
    int cascade_count;
    float frame_blend;
    // One element per keyframe.
    vec4 mean_wavelength[2];
    vec2 tide;
    vec2 significant_height;
}
thl_scene;
