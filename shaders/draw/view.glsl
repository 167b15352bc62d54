// The frame's camera, lighting and colours. The layout matches render/view_uniforms.h. Colours are
// linear, and positions are in metres from the lift's origin.
#include "draw/layout.h"
#include "draw/srgb.glsl"

layout(std140, binding = THL_VIEW_BINDING) uniform View {
    vec3 eye;
    float perspective; // 1 for a perspective projection, 0 for an orthographic one.
    mat3 rays;         // Maps screen coordinates (x, y, 1) to a view direction.
    vec3 to_sun;
    float cloud_cover;
    vec3 sunlight;
    float linear_output;
    vec3 sky;
    float fog_end;
    vec3 horizon;
    float visibility;
    vec3 deep_water;
    float far_z;
    vec3 shallow_water;
    float cloud_drift;
    vec3 sand;
    float pier_spacing;
    vec3 grass, upland, rock, deck;
    vec3 outline;
    float outline_pixels;
    mat4 shadow_transforms[THL_SHADOW_MAP_COUNT];
    vec2 shadow_texels;
    vec2 noise_origin;
}
view;
