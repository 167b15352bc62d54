// Shades a material with sunlight, ambient light, and a sky reflection that scales with its gloss.
#include "draw/light.glsl"

layout(location = THL_SETTINGS_LOCATION) uniform vec4 material[2];
#define COLOUR material[0].rgb
#define GLOSS material[0].a
#define GLOW material[1].x
layout(binding = THL_TEXTURE_UNIT) uniform sampler2D albedo_texture;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 vertex_colour;
layout(location = 0) out vec4 colour;

void main() {
    // Multisampling can extrapolate beyond a triangle's edge, where the colour can be negative.
    vec3 albedo = max(vertex_colour, 0.0) * COLOUR * texture(albedo_texture, uv).rgb;
    vec3 unit_normal = normalize(normal);
    vec3 view_direction = get_view_direction(world_position);
    vec3 reflected = reflect(view_direction, unit_normal);
    float sun_visibility =
        sample_shadow(world_position, unit_normal) * step(0.0, dot(unit_normal, view.to_sun));
    float fresnel =
        GLOSS * (0.25 * GLOSS + 0.6 * clamped_pow(1.0 + dot(unit_normal, view_direction), 4.0));
    vec3 sky = get_sky_colour(reflected) * mix(0.3, 1.0, smoothstep(-0.25, 0.05, reflected.y));
    float highlight = GLOSS * clamped_pow(dot(reflected, view.to_sun), exp2(2.0 + 7.0 * GLOSS));
    vec3 lit = mix(albedo * (get_lighting(unit_normal, sun_visibility) + GLOW), sky, fresnel) +
               view.sunlight * sun_visibility * highlight;
    // A hull in a wave trough is below the still water level, but is not submerged.
    float depth = get_water_depth(world_position) - 0.8 * thl_scene.significant_height.y;
    colour = vec4(apply_fog(lit * get_water_transmittance(0.6 * depth), world_position), 1);
}
