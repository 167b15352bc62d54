// Shades decks as concrete. The top of an open deck is asphalt, with a line along its open edges.
#include "draw/light.glsl"

layout(location = 0) in vec3 world_position;
layout(location = 1) flat in vec4 normal_and_paving;
layout(location = 2) in vec4 to_open_edges; // In metres.
layout(location = 0) out vec4 colour;

void main() {
    vec3 normal = normal_and_paving.xyz;
    vec2 noise_position = world_position.xz + 0.3 * world_position.y * abs(normal.zx);
    float wear = 0.55 + 0.45 * sample_noise(noise_position, 32.0).y +
                 0.45 * sample_noise(noise_position, 4.0).w;
    vec4 lines =
        clamp((0.08 - abs(to_open_edges - 0.6)) / max(fwidth(to_open_edges), 1e-3) + 0.5, 0.0, 1.0);
    float line = min(dot(lines, vec4(1)), 1.0);
    vec3 albedo = wear * view.deck * mix(1.0, mix(0.26, 1.6, line), normal_and_paving.w);
    float depth = get_water_depth(world_position);
    albedo *= 1.0 - 0.5 * smoothstep(-0.7, -0.3, depth);
    colour =
        vec4(apply_fog(albedo * get_lighting(normal, sample_shadow(world_position, normal)) *
                           get_water_transmittance(depth - 0.5 * thl_scene.significant_height.y),
                       world_position),
             1);
}
