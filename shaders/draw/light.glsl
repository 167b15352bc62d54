// Sunlight, sky, shadows and fog, for fragment shaders.
#include "draw/coordinates.glsl"
#include "draw/view.glsl"
#include "water.glsl"

layout(binding = THL_SHADOW_UNIT) uniform sampler2DArrayShadow shadow_maps;
// The channels are two cloud patterns, cellular foam, and fine grain.
layout(binding = THL_NOISE_UNIT) uniform sampler2DArray noise;

// Samples noise that is fixed in world space. `period` is in metres, and must divide
// THL_NOISE_PERIOD.
vec4 sample_noise(vec2 position, float period) {
    return texture(noise, vec3(position / period + fract(view.noise_origin / period), 0));
}

vec3 get_view_direction(vec3 position) {
    return view.perspective > 0.0 ? normalize(position - view.eye) : normalize(view.rays[2]);
}

float clamped_pow(float base, float exponent) {
    return pow(clamp(base, 1e-6, 1.0), exponent);
}

vec3 get_sky_colour(vec3 direction) {
    float toward_sun = dot(direction, view.to_sun);
    return mix(view.sky, view.horizon, exp(-6.0 * max(direction.y, 0.0))) +
           view.sunlight *
               (0.05 * clamped_pow(toward_sun, 8.0) + 0.12 * clamped_pow(toward_sun, 120.0));
}

// Returns the colour and opacity of the clouds in `direction`.
vec4 sample_clouds(vec3 direction, float mip_level) {
    vec2 uv = direction.xz / (max(direction.y, 0.0) + 0.14) * 0.11 + vec2(view.cloud_drift, 0.3);
    float shape = textureLod(noise, vec3(uv, 0), mip_level).x;
    float wisps = textureLod(noise, vec3(uv * 4.0, 0), mip_level).y;
    float sunward = textureLod(noise, vec3(uv + 0.012 * view.to_sun.xz, 0), mip_level + 1.0).x;
    float thickness = shape + 0.3 * (wisps - 0.5) - mix(0.74, 0.1, view.cloud_cover);
    float lit = clamp(0.62 + 4.0 * (shape - sunward) - 1.3 * thickness, 0.0, 1.0);
    vec3 shade = mix(view.horizon, view.sky, 0.3) * mix(1.0, 0.5, view.cloud_cover);
    vec3 bright = view.horizon * 0.85 + view.sunlight * 0.25;
    // The noise peaks exceed even the threshold for zero cloud cover, so opacity also fades to 0.
    float opacity = smoothstep(0.0, 0.16, thickness) * min(10.0 * view.cloud_cover, 1.0);
    return vec4(mix(shade, bright, lit), opacity * smoothstep(0.005, 0.14, direction.y));
}

vec3 get_ambient_light(vec3 normal) {
    vec3 above = 0.62 * mix(view.horizon, view.sky, 0.5);
    vec3 below = 0.22 * view.horizon + 0.035 * view.sunlight;
    return mix(below, above, 0.5 + 0.5 * normal.y);
}

// Returns the fraction of sunlight that reaches `position`, by percentage-closer filtering.
float sample_shadow(vec3 position, vec3 normal) {
    float slant = 1.0 - abs(dot(normal, view.to_sun));
    for (int map = 0; map < THL_SHADOW_MAP_COUNT; map++) {
        float texel = view.shadow_texels[map];
        vec3 biased_position =
            position + texel * (normal * (0.8 + 2.0 * slant) + 0.7 * view.to_sun);
        vec3 shadow_coordinates = (view.shadow_transforms[map] * vec4(biased_position, 1)).xyz;
        float edge = max(max(abs(shadow_coordinates.x), abs(shadow_coordinates.y)),
                         abs(2.0 * shadow_coordinates.z - 1.0));
        if (texel > 0.0 && edge < 0.98) {
            vec2 step = 0.75 / vec2(textureSize(shadow_maps, 0).xy);
            float sum = 0.0;
            for (int tap = 0; tap < 4; tap++) {
                vec2 uv = 0.5 + 0.5 * shadow_coordinates.xy +
                          step * (vec2(tap & 1, tap >> 1) * 2.0 - 1.0);
                sum +=
                    textureGrad(shadow_maps, vec4(uv, map, shadow_coordinates.z), vec2(0), vec2(0));
            }
            bool is_last = map == THL_SHADOW_MAP_COUNT - 1;
            return mix(sum / 4.0, 1.0, is_last ? smoothstep(0.85, 0.98, edge) : 0.0);
        }
    }
    return 1.0;
}

vec3 get_lighting(vec3 normal, float sun_visibility) {
    return view.sunlight * (sun_visibility * max(dot(normal, view.to_sun), 0.0)) +
           get_ambient_light(normal);
}

// Returns the depth of `position` below the still water level, in metres: negative above it, and
// very negative on a dry tile.
float get_water_depth(vec3 position) {
    float depth = thl_water_level(thl_scene.frame_blend) - position.y;
    if (depth < -1.0) {
        return depth;
    }
    ThlTilePosition tile_position = metres_to_tile_position(position.xz);
    return depth < 0.0 || thl_is_wet(thl_find_chunk(tile_position.tile), tile_position.tile) ? depth
                                                                                             : -1e3;
}

// Returns the fraction of light that remains after travelling down to `depth` and back up.
vec3 get_water_transmittance(float depth) {
    return exp(-max(depth, 0.0) * vec3(0.62, 0.13, 0.11));
}

// Converts a linear colour for the framebuffer. Tone mapping compresses only the values above
// `knee`.
vec3 encode_output(vec3 colour) {
    const float knee = 0.7;
    vec3 above = max(colour - knee, 0.0);
    vec3 compressed = colour - above + (1.0 - knee) * (1.0 - exp(-above / (1.0 - knee)));
    return view.linear_output > 0.0 ? colour : to_srgb(compressed);
}

vec3 apply_fog(vec3 colour, vec3 position) {
    float eye_distance = distance(position, view.eye) * view.perspective;
    float transmittance = exp(-2.5 * eye_distance / view.visibility) *
                          (1.0 - smoothstep(0.55, 1.0, eye_distance / view.fog_end));
    return encode_output(mix(get_sky_colour(get_view_direction(position)), colour, transmittance));
}
