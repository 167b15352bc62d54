// Shades water: colour by depth, sky reflection, specular sunlight and foam. It is blended over the
// sea floor and submerged objects.
#include "draw/light.glsl"
#include "draw/waves.glsl"

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 rest_position_and_height; // The height has no depth attenuation.
layout(location = 0) out vec4 colour;

struct Surface {
    vec2 slope;
    float compression; // Positive where the surface converges, at a crest.
    float foam;
};

Surface sample_surface(ThlWater water, vec2 rest_position, float footprint, vec4 weights) {
    vec4 derivatives = vec4(0);
    float foam = 0.0;
    for (int cascade = 0; cascade < THL_MAX_CASCADES; cascade++) {
        if (weights[cascade] > 0.0) {
            derivatives += weights[cascade] * thl_sample_cascade(thl_derivatives, water, cascade,
                                                                 rest_position, footprint);
        }
        // The short cascades generate no foam.
        if (weights[cascade] > 0.0 && cascade < 2) {
            foam +=
                weights[cascade] *
                thl_sample_cascade(thl_displacement, water, cascade, rest_position, footprint).w;
        }
    }
    return Surface(derivatives.xy / max(1.0 + derivatives.zw, 0.35), -derivatives.z - derivatives.w,
                   foam);
}

// Returns the microfacet specular term for sunlight. `variance` is that of the facet slopes around
// `normal`.
float get_sun_specular(vec3 normal, vec3 view_direction, float variance) {
    vec3 half_vector = normalize(view.to_sun - view_direction);
    float cos_theta = max(dot(normal, half_vector), 0.05);
    float tan_theta_squared = 1.0 / (cos_theta * cos_theta) - 1.0;
    float fresnel = 0.02 + 0.98 * clamped_pow(1.0 + dot(half_vector, view_direction), 5.0);
    float cloud_transmittance = 1.0 - 0.97 * view.cloud_cover * view.cloud_cover;
    return cloud_transmittance * min(fresnel * exp(-tan_theta_squared / variance) /
                                         (4.0 * variance * max(-dot(normal, view_direction), 0.15)),
                                     30.0);
}

// Returns the reflected light in rgb, and the Fresnel reflectance in a.
vec4 get_reflection(vec3 normal, vec3 view_direction, float variance, float sun_visibility) {
    // Subpixel facets that face the viewer reflect a higher part of the sky, with lower
    // reflectance.
    float deviation = sqrt(variance);
    vec3 reflected = reflect(view_direction, normal);
    reflected = normalize(vec3(reflected.x, abs(reflected.y) + 1.2 * deviation, reflected.z));
    float fresnel =
        0.02 +
        0.98 * clamped_pow(1.0 - max(-dot(normal, view_direction), 0.0) - 1.1 * deviation, 5.0);
    vec4 cloud = sample_clouds(reflected, 5.0);
    vec3 sky = mix(get_sky_colour(reflected), cloud.rgb,
                   mix(cloud.a, view.cloud_cover * view.cloud_cover, 0.75) * 0.7);
    return vec4(fresnel * sky + view.sunlight * sun_visibility *
                                    get_sun_specular(normal, view_direction, variance),
                fresnel);
}

void main() {
    vec2 rest_position = rest_position_and_height.xy;
    vec2 spans = vec2(length(dFdx(rest_position)), length(dFdy(rest_position)));
    // Between the pixel's two extents: the longer one would blur all detail at grazing angles.
    float footprint = 1.3 * mix(sqrt(spans.x * spans.y), max(spans.x, spans.y), 0.25);
    vec4 fine = sample_noise(rest_position, 8.0);
    vec4 coarse = sample_noise(rest_position, 32.0);
    float streaks = sample_noise(rest_position, 256.0).y;
    float gusts = sample_noise(rest_position, 2048.0).x;
    ThlTilePosition tile_position = metres_to_tile_position(world_position.xz);
    ThlChunk chunk = thl_find_chunk(tile_position.tile);
    if (!thl_is_wet(chunk, tile_position.tile)) {
        discard;
    }

    ThlWater water = get_visible_water(footprint);
    float floor_height = thl_sample_terrain_height(chunk, tile_position);
    float depth = max(thl_water_level(water.blend) - floor_height, 0.0);
    float height = mix(thl_scene.significant_height.x, thl_scene.significant_height.y, water.blend);
    // Keeps some slope in shallow water, where the wave height is attenuated to 0.
    Surface surface = sample_surface(water, rest_position, footprint,
                                     water.weights * max(thl_get_shallow_attenuation(depth), 0.25) *
                                         vec4(1, 1, 0.2 + 1.6 * gusts, 1));
    vec3 normal = normalize(vec3(-surface.slope.x, 1, -surface.slope.y));
    vec3 view_direction = get_view_direction(world_position);
    float sun_visibility = sample_shadow(world_position, vec3(0, 1, 0));
    vec3 light = get_lighting(normalize(normal + vec3(0, 0.8, 0)), 0.35 + 0.65 * sun_visibility);

    // In addition to breaking crests, a rough sea has streaks of residual foam.
    float residual_foam = smoothstep(2.5, 8.0, height) *
                          clamp(0.3 + 0.5 * surface.compression + 0.9 * (streaks - 0.5), 0.0, 0.6);
    float foam_amount = min(0.85 * clamped_pow(surface.foam, 0.7) +
                                0.9 * thl_shore_foam(water, rest_position, depth) + residual_foam,
                            0.9);
    float foam_pattern = 0.65 * fine.z + 0.6 * coarse.z + 0.35 * (fine.w - 0.5);
    float foam_coverage = smoothstep(0.0, 0.65, foam_pattern + 0.9 * foam_amount - 0.86) *
                          smoothstep(0.0, 0.15, foam_amount);

    // Subsurface scattering through crests, strongest on the side that faces the viewer.
    float crest = clamp(0.3 + rest_position_and_height.z / max(height, 0.3), 0.0, 1.0);
    float scattering = crest * crest *
                       (0.15 + 0.5 * clamp(3.0 * dot(surface.slope, view_direction.xz), 0.0, 1.0)) *
                       min(height, 1.0);
    vec3 water_colour = 0.62 * light *
                        mix(view.deep_water, view.shallow_water,
                            max(exp(-depth / 4.0), scattering + 0.2 * foam_amount));
    float thickness = max(world_position.y - floor_height, 0.0);
    float opacity = 1.0 - exp(-thickness * (0.14 + 0.1 / max(-view_direction.y, 0.1)));

    // The variance of the slopes that are smaller than this pixel.
    float variance =
        0.0015 + min(0.02, 0.035 * height) * smoothstep(-5.0, 3.0, log2(footprint + 1e-6));
    vec4 reflected = get_reflection(normal, view_direction, variance, sun_visibility);
    vec4 blended = mix(reflected + vec4(water_colour, 1) * opacity * (1.0 - reflected.a),
                       vec4(0.7 * light, 1), foam_coverage);
    // The last factor softens the waterline.
    colour = vec4(apply_fog(blended.rgb / blended.a, world_position), 1) * blended.a *
             smoothstep(0.0, 0.04, thickness);
}
