// Advances the spectrum and writes the input of all four transforms. A workgroup handles a block of
// wave numbers in one cascade, one per invocation. `modes` is the table in sim/sea/sea.h.
#include "ocean/shaders/grids.glsl"

layout(local_size_x = BASELINE_GROUP_WIDTH, local_size_y = BASELINE_GROUP_HEIGHT) in;

layout(std430, binding = BASELINE_MODES_BINDING) restrict readonly buffer Modes {
    uvec4 modes[];
};

layout(location = BASELINE_PASS_LOCATION) uniform uint keyframe;
// The choppiness, and the time before `keyframe` in keyframe intervals.
layout(location = BASELINE_SETTINGS_LOCATION) uniform vec2 settings;
// The mode radius, the first mode's index, and the wave number step as float bits.
layout(location = BASELINE_CASCADES_LOCATION) uniform uvec3 cascades[CASCADES];

vec2 decode_wave(uint amplitude, uint angle) {
    return uintBitsToFloat(amplitude) * complex_from_angle(float(int(angle)) * (PI / 2147483648.0));
}

vec2 get_height_spectrum(uvec3 cascade, ivec2 wave_index) {
    int radius = int(cascade.x);
    if (max(abs(wave_index.x), abs(wave_index.y)) >= radius) {
        return vec2(0);
    }
    // The table holds one half plane; the other half is its complex conjugate.
    int half_plane_sign = wave_index.x < 0 ? -1 : 1;
    uvec4 mode = modes[cascade.y + uint((half_plane_sign * wave_index.y + radius) * radius +
                                        half_plane_sign * wave_index.x)];
    uint elapsed = mode.w * keyframe - uint(float(mode.w) * settings.y);
    vec2 sum = decode_wave(mode.x, (mode.z << 16) - elapsed) +
               decode_wave(mode.y, elapsed - (mode.z & 0xFFFF0000u));
    return sum * vec2(1, half_plane_sign);
}

void main() {
    uvec3 id = gl_GlobalInvocationID;
    ivec2 wave_index = ivec2((id.xy + SIZE / 2u) % SIZE) - int(SIZE / 2u);
    vec2 height = get_height_spectrum(cascades[id.z], wave_index);
    float step = uintBitsToFloat(cascades[id.z].z);
    vec2 k = vec2(wave_index) * step;
    vec2 chop = k * settings.x * inversesqrt(max(dot(k, k), step * step));

    // Each factor is the first field's plus i times the second's.
    uint index = id.y * SIZE + id.x;
    target[get_grid_offset(0u, id.z) + index] = complex_multiply(height, vec2(0, chop.x + 1.0));
    target[get_grid_offset(1u, id.z) + index] =
        complex_multiply(height, vec2(0, chop.y - k.x * chop.y));
    target[get_grid_offset(2u, id.z) + index] = complex_multiply(height, vec2(-k.y, k.x));
    target[get_grid_offset(3u, id.z) + index] = complex_multiply(height, -k * chop);
}
