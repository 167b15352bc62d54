// Samples the water surface. Floating poses, queries and rendering all use this file.
//
// Water with rest position p is displaced horizontally to x = p + the sum of the cascades' shifts
// at p. Its height is the sum of the cascades' heights at p, each attenuated by the water depth at
// x.
#include "ground.glsl"

// Each keyframe buffer has one layer per cascade.
layout(binding = THL_DISPLACEMENT_UNIT) uniform sampler2DArray thl_displacement; // x, y, z, foam
layout(binding = THL_DERIVATIVES_UNIT) uniform sampler2DArray thl_derivatives; // slopes, stretches

const int THL_MAX_CASCADES = 4;
const int THL_INVERSION_STEPS = 4;

// The sea around a fixed-point anchor at one time. Positions are in metres from the anchor, so
// their precision does not depend on the distance from the origin.
struct ThlWater {
    vec4 u, v;    // The anchor's position in each cascade's patch, from 0 to 1.
    vec4 weights; // The weight of each cascade.
    float blend;  // The interpolation factor between the two keyframes.
};

// Takes the high word of a 64-bit product, which wraps once per patch.
vec4 thl_get_patch_coordinates(int coordinate) {
    uvec4 carry, unused;
    umulExtended(uvec4(coordinate), thl_scene.patch_per_unit_low, carry, unused);
    uvec4 turns = uint(coordinate) * thl_scene.patch_per_unit_high + carry -
                  (coordinate < 0 ? thl_scene.patch_per_unit_low : uvec4(0));
    return vec4(turns >> 8) / 16777216.0;
}

ThlWater thl_water_at(ivec2 anchor, vec4 weights, float blend) {
    vec4 exists = vec4(lessThan(ivec4(0, 1, 2, 3), ivec4(thl_scene.cascade_count)));
    return ThlWater(thl_get_patch_coordinates(anchor.x), thl_get_patch_coordinates(anchor.y),
                    weights * exists, blend);
}

// Returns the still water level, including the tide.
float thl_water_level(float blend) {
    return thl_scene.sea_level + mix(thl_scene.tide.x, thl_scene.tide.y, blend);
}

// Returns how strongly a floating vehicle follows each cascade: 0 for wavelengths up to a quarter
// of its length, and 1 for wavelengths of at least its length.
vec4 thl_get_cascade_weights(float inverse_length, float blend) {
    vec4 wavelengths = mix(thl_scene.mean_wavelength[0], thl_scene.mean_wavelength[1], blend);
    return smoothstep(0.25, 1.0, wavelengths * inverse_length);
}

vec2 thl_get_patch_uv(ThlWater water, int cascade, vec2 rest_position) {
    return vec2(water.u[cascade], water.v[cascade]) +
           rest_position * thl_scene.patches_per_metre[cascade];
}

// Samples one cascade of either wave texture. If it has mipmaps, `footprint` is the filter width in
// metres.
vec4 thl_sample_cascade(sampler2DArray field, ThlWater water, int cascade, vec2 rest_position,
                        float footprint) {
    float size = float(textureSize(field, 0).x);
    vec2 uv = thl_get_patch_uv(water, cascade, rest_position) + 0.5 / size;
    float level = log2(max(footprint * thl_scene.patches_per_metre[cascade] * size, 1.0));
    vec4 next = textureLod(field, vec3(uv, thl_scene.keyframe_layers.y + cascade), level);
    if (water.blend == 1.0) {
        return next;
    }
    vec4 previous = textureLod(field, vec3(uv, thl_scene.keyframe_layers.x + cascade), level);
    return mix(previous, next, water.blend);
}

// Samples mip level 0.
vec4 thl_sample_cascade(sampler2DArray field, ThlWater water, int cascade, vec2 rest_position) {
    return thl_sample_cascade(field, water, cascade, rest_position, 0.0);
}

// Returns the factor on each cascade's height in water of this `depth`: 0 at the shore, and 1 in
// deep water.
vec4 thl_get_shallow_attenuation(float depth) {
    vec4 relative_depth = clamp(depth / thl_scene.fade_depth, 0.0, 1.0);
    return relative_depth * (2.0 - relative_depth);
}

// Returns the horizontal displacement of the water with this `rest_position`. An error here only
// moves the point where a height is sampled, so the low precision of hardware filtering is
// sufficient.
vec2 thl_water_shift(ThlWater water, vec2 rest_position) {
    vec2 shift = vec2(0);
    for (int cascade = 0; cascade < THL_MAX_CASCADES; cascade++) {
        if (water.weights[cascade] > 0.0) {
            shift += water.weights[cascade] *
                     thl_sample_cascade(thl_displacement, water, cascade, rest_position).xz;
        }
    }
    return shift;
}

// Returns the height above the still water level of the water with this `rest_position`. `depth` is
// the water depth at its displaced position.
float thl_wave_height(ThlWater water, vec2 rest_position, float depth) {
    vec4 weights = water.weights * thl_get_shallow_attenuation(depth);
    float size = float(textureSize(thl_displacement, 0).x);
    float height = 0.0;
    for (int cascade = 0; cascade < THL_MAX_CASCADES; cascade++) {
        if (weights[cascade] > 0.0) {
            vec2 texel = thl_get_patch_uv(water, cascade, rest_position) * size;
            vec2 gather_centre = (floor(texel) + 1.0) / size;
            ivec2 layers = thl_scene.keyframe_layers + cascade;
            vec4 corners = textureGather(thl_displacement, vec3(gather_centre, layers.y), 1);
            if (water.blend < 1.0) {
                vec4 previous = textureGather(thl_displacement, vec3(gather_centre, layers.x), 1);
                corners = mix(previous, corners, water.blend);
            }
            height += weights[cascade] * thl_bilinear(corners.wzxy, texel - floor(texel));
        }
    }
    return height;
}

// Returns the rest position of the water that is displaced to `position`, by fixed-point iteration.
vec2 thl_find_rest_position(ThlWater water, vec2 position) {
    vec2 rest_position = position;
    for (int step = 0; step < THL_INVERSION_STEPS; step++) {
        rest_position = position - thl_water_shift(water, rest_position);
    }
    return rest_position;
}

// Returns the wave height directly above `position`.
float thl_sample_wave_height_at(ThlWater water, vec2 position, float depth) {
    return thl_wave_height(water, thl_find_rest_position(water, position), depth);
}

// Returns the shore foam, from 0 to 1, where `depth` is less than the significant wave height. It
// moves with the crests, and is always present at the waterline.
float thl_shore_foam(ThlWater water, vec2 rest_position, float depth) {
    float height = mix(thl_scene.significant_height.x, thl_scene.significant_height.y, water.blend);
    if (depth >= height) {
        return 0.0;
    }
    float crest = thl_wave_height(water, rest_position, THL_OPEN_SEA_DEPTH) / height;
    float shallowness = 1.0 - depth / height;
    return smoothstep(0.0, 0.3, shallowness) * smoothstep(0.6, 1.2, shallowness + 1.2 * crest);
}

bool thl_is_wet(ThlChunk chunk, ivec2 tile) {
    return (thl_get_tile_flags(chunk, tile) & THL_TILE_WET) != 0u;
}
