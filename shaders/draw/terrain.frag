// Shades terrain: sand near the water, rock on steep slopes, and grass that gets drier with
// altitude.
#include "draw/light.glsl"

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec2 slope;
layout(location = 0) out vec4 colour;

void main() {
    vec4 coarse = sample_noise(world_position.xz, 512.0) - 0.5;
    vec4 medium = sample_noise(world_position.xz, 64.0) - 0.5;
    vec4 fine = sample_noise(world_position.xz, 8.0) - 0.5;
    float steepness = length(slope);
    float altitude = world_position.y - thl_scene.sea_level;
    float depth = get_water_depth(world_position);

    float dryness = altitude / 38.0 + 1.3 * coarse.y + 0.9 * medium.x;
    vec3 grass = mix(view.grass, view.upland, smoothstep(-0.1, 0.9, dryness)) *
                 (1.0 + 0.55 * medium.w + 0.7 * fine.w + 0.5 * medium.y);
    vec3 sand = view.sand * (1.0 + 0.2 * fine.w + 0.25 * medium.y);
    sand *= 1.0 - 0.3 * smoothstep(-0.45, -0.1, depth + 0.3 * medium.x);
    // Seaweed on the sea floor.
    sand *= 1.0 - 0.5 * smoothstep(0.0, 0.12, medium.x + 0.4 * coarse.y + 0.25 * fine.y) *
                      smoothstep(1.0, 3.0, depth);
    float strata =
        textureLod(noise, vec3(world_position.y / 24.0 + 0.1 * medium.x, 0.3, 0), 1.0).y - 0.5;
    vec3 rock = view.rock * (1.0 + 0.9 * strata + 0.8 * fine.y + 0.5 * medium.w);
    vec3 albedo =
        mix(sand, grass,
            smoothstep(1.1, 1.5, altitude + 1.6 * medium.y + 0.9 * fine.y + 1.5 * coarse.x));
    float rock_weight = smoothstep(0.48, 0.62, steepness + 0.3 * medium.y + 0.2 * fine.x);
    albedo = mix(albedo, rock, rock_weight);

    vec2 bumps = (0.25 + 0.8 * rock_weight) * (fine.xy + medium.yw);
    vec3 normal = normalize(vec3(-slope.x, 1, -slope.y));
    vec3 bumped = normalize(normal + vec3(bumps.x, 0, bumps.y));
    colour = vec4(apply_fog(albedo * get_lighting(bumped, sample_shadow(world_position, normal)) *
                                get_water_transmittance(depth),
                            world_position),
                  1);
}
