// Generates the tileable noise texture that light.glsl describes, with one invocation per texel.
#include "draw/layout.h"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, rgba16f) restrict writeonly uniform image2DArray noise;

// Returns two values from 0 to 1 that repeat every `period` cells. `period` must be a power of two.
vec2 hash_cell(ivec2 cell, int period, uint seed) {
    uvec2 wrapped = uvec2(cell & (period - 1));
    uint bits = wrapped.x * 0x9E3779B1u + wrapped.y * 0x85EBCA77u + seed * 0xC2B2AE3Du;
    for (int i = 0; i < 3; i++) {
        bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
    }
    return vec2(bits >> 16, bits & 0xFFFFu) / 65535.0;
}

float gradient_noise(vec2 uv, int period, uint seed) {
    vec2 position = uv * float(period);
    vec2 fraction = fract(position);
    vec2 eased = fraction * fraction * fraction * (fraction * (6.0 * fraction - 15.0) + 10.0);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1);
        vec2 weights = mix(1.0 - eased, eased, corner);
        vec2 gradient = 2.0 * hash_cell(ivec2(floor(position) + corner), period, seed) - 1.0;
        sum += weights.x * weights.y * dot(gradient, fraction - corner);
    }
    return sum;
}

float fractal_noise(vec2 uv, int period, float roughness, uint seed) {
    float sum = 0.5;
    for (float amplitude = 0.6; period <= THL_NOISE_SIZE / 2; period *= 2, amplitude *= roughness) {
        sum += amplitude * gradient_noise(uv + 0.37 * float(seed), period, seed + uint(period));
    }
    return sum;
}

// Worley noise: the distance to the nearest random point, which is largest along the borders
// between cells.
float cellular_noise(vec2 uv, int period) {
    vec2 position = uv * float(period);
    float nearest = 1.0;
    for (int i = 0; i < 9; i++) {
        ivec2 cell = ivec2(floor(position)) + ivec2(i % 3, i / 3) - 1;
        nearest = min(nearest, distance(position, vec2(cell) + hash_cell(cell, period, 7u)));
    }
    return nearest;
}

void main() {
    vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) / THL_NOISE_SIZE;
    vec2 clouds = vec2(fractal_noise(uv, 4, 0.55, 1u), fractal_noise(uv, 8, 0.62, 2u));
    vec2 warped_uv = uv + 0.06 * (clouds - 0.5);
    float foam = 0.62 * cellular_noise(warped_uv, 16) + 0.38 * cellular_noise(warped_uv, 32) +
                 0.5 * (clouds.y - 0.42);
    imageStore(noise, ivec3(gl_GlobalInvocationID.xy, 0),
               vec4(clouds, foam, fractal_noise(uv, 32, 0.9, 3u)));
}
