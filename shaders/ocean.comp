// One step of the ocean, in one dispatch. Workgroups cannot wait for each other, so the two axes of
// the FFT work on different keyframes, through two intermediate buffers that swap roles each step.
//
// The first workgroups evolve the spectrum to the next keyframe and transform it along z. Each
// takes one field of four adjacent lines. Only lines with 0 <= nx < extent are computed: the others
// are their conjugates, or zero. With h the height and c the choppiness, the eight output fields
// differ by powers of kx from these five:
//
//     s h,   kz h,   s^2 c h / k,   s kz c h / k,   kz^2 c h / k
//
// The factor s = max(kx, wave number step) is constant along a line. It gives all five the
// magnitude of a slope, so that after multiplying by FIELD_SCALE they fit half floats without
// underflow.
//
// Each of the other workgroups takes one row of the current keyframe, transforms it along x as four
// pairs of real fields, and writes the textures.
//
// An intermediate buffer holds, for each cascade, z and field in that order, `extent` complex
// numbers of two half floats. The foam buffer holds, for each cascade, row and invocation, the foam
// of that invocation's four texels in 16 bits each, as multiples of 1 / FOAM_STEPS.
#include "bindings.h"

#ifndef SIZE
#define SIZE 256
#endif

layout(local_size_x = SIZE / 4) in;

#include "fft.glsl"

// Matches thl_wave_mode in sim/sea/sea.h.
layout(std430, binding = THL_OCEAN_MODES_BINDING) restrict readonly buffer Modes {
    uvec4 modes[];
};
layout(std430, binding = THL_OCEAN_NEXT_LINES_BINDING) restrict writeonly buffer NextLines {
    uvec4 next_lines[];
};
layout(std430, binding = THL_OCEAN_LINES_BINDING) restrict readonly buffer Lines {
    uint lines[];
};
layout(std430, binding = THL_OCEAN_FOAM_BINDING) restrict buffer Foam {
    uvec2 foam_levels[];
};
layout(rgba16f,
       binding = THL_OCEAN_DISPLACEMENT_IMAGE) restrict writeonly uniform image2DArray displacement;
layout(rgba16f,
       binding = THL_OCEAN_DERIVATIVES_IMAGE) restrict writeonly uniform image2DArray derivatives;

// Matches ocean_uniforms in gpu/ocean.c.
layout(location = 0) uniform uvec4 uniforms[7];
#define EXTENT(cascade) uniforms[cascade].x
#define FIRST_MODE(cascade) uniforms[cascade].y
#define FIRST_LINE(cascade) uniforms[cascade].z // The total, for a cascade that does not exist.
#define WAVE_NUMBER_STEP(cascade) uintBitsToFloat(uniforms[cascade].w)
#define NEXT_KEYFRAME uniforms[4].x
#define FIRST_CASCADE uniforms[4].y
#define Z_GROUP_COUNT uniforms[4].z
#define FIRST_LAYER uniforms[4].w
#define TABLE_OFFSETS uniforms[5].xy // The first mode of each of the two mixed tables.
#define TABLE_WEIGHTS uintBitsToFloat(uniforms[5].zw)
#define CHOPPINESS uintBitsToFloat(uniforms[6].x)
#define FOAM_THRESHOLD uintBitsToFloat(uniforms[6].y)
#define FOAM_GAIN uintBitsToFloat(uniforms[6].z)
#define FOAM_DECAY int(uniforms[6].w) // In foam steps per keyframe.

const uint FIELD_COUNT = THL_OCEAN_LINE_FIELD_COUNT;
const float FIELD_SCALE = 256.0;
const float FOAM_STEPS = 1024.0;

// Points in the upper half of a transform represent negative wave numbers.
int get_mode_number(int point) {
    return int(gl_LocalInvocationIndex + point * QUARTER) - (point < 2 ? 0 : SIZE);
}

uint get_line_index(uint cascade, uint z, uint field, uint nx) {
    return FIRST_LINE(cascade) * FIELD_COUNT * SIZE + (z * FIELD_COUNT + field) * EXTENT(cascade) +
           nx;
}

// The result is signed, so that sin and cos only receive angles from -pi to pi.
vec4 convert_to_radians(uvec4 angles) {
    return vec4(ivec4(angles)) * (6.283185307179586 / 4294967296.0);
}

// Returns the height spectrum at NEXT_KEYFRAME of four consecutive modes.
Complex4 evolve_modes(uint first_mode) {
    // Energies are mixed, so the sea keeps its height while the wind turns. With constant weather
    // the loop runs once. An index ends it, not a uniform: Zink compiles a shader for each value of
    // a uniform that decides a branch, and in Mesa 22 can then run the wrong one.
    vec4 along = vec4(0), against = vec4(0);
    uvec4 phases, elapsed;
    float weight = TABLE_WEIGHTS.x;
    uint last_index = TABLE_OFFSETS.y + first_mode;
    for (uint i = TABLE_OFFSETS.x + first_mode;; i = last_index, weight = TABLE_WEIGHTS.y) {
        uvec4 a = modes[i], b = modes[i + 1u], c = modes[i + 2u], d = modes[i + 3u];
        vec4 table_along = uintBitsToFloat(uvec4(a.x, b.x, c.x, d.x));
        vec4 table_against = uintBitsToFloat(uvec4(a.y, b.y, c.y, d.y));
        along += table_along * table_along * weight;
        against += table_against * table_against * weight;
        phases = uvec4(a.z, b.z, c.z, d.z);
        elapsed = uvec4(a.w, b.w, c.w, d.w) * NEXT_KEYFRAME;
        if (i == last_index) {
            break;
        }
    }
    // No term of either sum can be negative.
    along = sqrt(along);
    against = sqrt(against);
    vec4 along_angle = convert_to_radians((phases << 16) - elapsed);
    vec4 against_angle = convert_to_radians((phases & 0xFFFF0000u) - elapsed);
    return Complex4(along * cos(along_angle) + against * cos(against_angle),
                    along * sin(along_angle) - against * sin(against_angle));
}

// Returns one of the five fields at modes (nx, nz) to (nx + 3, nz).
Complex4 load_spectrum(uint cascade, uint field, uint nx, int nz) {
    int extent = int(EXTENT(cascade));
    if (abs(nz) >= extent) {
        return Complex4(vec4(0), vec4(0));
    }
    Complex4 height = evolve_modes(FIRST_MODE(cascade) + uint((nz + extent) * extent) + nx);
    float k_step = WAVE_NUMBER_STEP(cascade);
    vec4 kx = vec4(nx + uvec4(0, 1, 2, 3)) * k_step;
    float kz = float(nz) * k_step;
    vec4 s = max(kx, k_step);
    vec4 chop = CHOPPINESS * inversesqrt(max(kx * kx + kz * kz, k_step * k_step));
    vec4 factor = FIELD_SCALE * (field == 1u || field == 4u ? vec4(kz) : s) *
                  (field < 2u ? vec4(1) : chop * (field == 2u ? s : vec4(kz)));
    return Complex4(height.re * factor, height.im * factor);
}

// packHalf2x16 may truncate, which would shrink every wave, so this rounds to nearest first.
uvec4 pack_half_floats(Complex4 values) {
    vec4 re = uintBitsToFloat((floatBitsToUint(values.re) + 0x1000u) & 0xFFFFE000u);
    vec4 im = uintBitsToFloat((floatBitsToUint(values.im) + 0x1000u) & 0xFFFFE000u);
    return uvec4(packHalf2x16(vec2(re.x, im.x)), packHalf2x16(vec2(re.y, im.y)),
                 packHalf2x16(vec2(re.z, im.z)), packHalf2x16(vec2(re.w, im.w)));
}

// Returns the spectra of two real fields as first + i * second in each lane. The first fields are
// the x and z displacements, the x slope and the x stretch; the second are the height, the shear,
// the z slope and the z stretch.
Complex4 load_row(uint cascade, uint z, int nx) {
    uint extent = EXTENT(cascade);
    if (uint(abs(nx)) >= extent) {
        return Complex4(vec4(0), vec4(0));
    }
    uint index = get_line_index(cascade, z, 0u, uint(abs(nx)));
    vec2 s_h = unpackHalf2x16(lines[index]);
    vec2 kz_h = unpackHalf2x16(lines[index + extent]);
    vec2 s2_chop = unpackHalf2x16(lines[index + 2u * extent]);
    vec2 s_kz_chop = unpackHalf2x16(lines[index + 3u * extent]);
    vec2 kz2_chop = unpackHalf2x16(lines[index + 4u * extent]);
    const float unscale = 1.0 / FIELD_SCALE;
    float per_s = unscale / (float(max(abs(nx), 1)) * WAVE_NUMBER_STEP(cascade));
    float kx_per_s = nx == 0 ? 0.0 : unscale;
    vec4 first_scale = vec4(nx == 0 ? 0.0 : per_s, per_s, kx_per_s, -kx_per_s);
    vec4 second_scale = vec4(per_s, -kx_per_s, unscale, -unscale);
    vec4 first_re =
        vec4(s2_chop.y, s_kz_chop.y, s_h.y, s2_chop.x) * vec4(-1, -1, -1, 1) * first_scale;
    vec4 first_im = vec4(s2_chop.x, s_kz_chop.x, s_h.x, s2_chop.y) * first_scale;
    vec4 second_re =
        vec4(s_h.x, s_kz_chop.x, kz_h.y, kz2_chop.x) * vec4(1, 1, -1, 1) * second_scale;
    vec4 second_im = vec4(s_h.y, s_kz_chop.y, kz_h.x, kz2_chop.y) * second_scale;
    float conjugate = nx < 0 ? -1.0 : 1.0;
    return Complex4(first_re - conjugate * second_im, second_re + conjugate * first_im);
}

// Writes one texel of both textures. `foam` is in foam steps: the previous keyframe's on entry.
void store_texel(ivec3 texel, Complex4 fields, inout uint foam) {
    vec2 stretch = vec2(fields.re.w, fields.im.w);
    float jacobian = (1.0 + stretch.x) * (1.0 + stretch.y) - fields.im.y * fields.im.y;
    float new_foam = clamp((FOAM_THRESHOLD - jacobian) * FOAM_GAIN, 0.0, 1.0);
    foam = uint(max(int(new_foam * FOAM_STEPS + 0.5), int(foam) - FOAM_DECAY));
    imageStore(displacement, texel,
               vec4(fields.re.x, fields.im.x, fields.re.y, float(foam) / FOAM_STEPS));
    imageStore(derivatives, texel, vec4(fields.re.z, fields.im.z, stretch));
}

void main() {
    uint group = gl_WorkGroupID.x;
    bool is_z_pass = group < Z_GROUP_COUNT;
    uint field = group % FIELD_COUNT;
    uint line = FIRST_LINE(FIRST_CASCADE) + group / FIELD_COUNT * 4u;
    uint row = (group - Z_GROUP_COUNT) % SIZE;
    uint cascade = is_z_pass ? uint(line >= FIRST_LINE(1)) + uint(line >= FIRST_LINE(2)) +
                                   uint(line >= FIRST_LINE(3))
                             : FIRST_CASCADE + (group - Z_GROUP_COUNT) / SIZE;
    uint nx = line - FIRST_LINE(cascade);
    uint foam_index = (cascade * SIZE + row) * QUARTER + gl_LocalInvocationIndex;

    Complex4 points[4];
    uvec2 packed_foam = uvec2(0);
    if (is_z_pass) {
        for (int i = 0; i < 4; i++) {
            points[i] = load_spectrum(cascade, field, nx, get_mode_number(i));
        }
    } else {
        // Read before the transform, which hides the latency.
        packed_foam = foam_levels[foam_index];
        for (int i = 0; i < 4; i++) {
            points[i] = load_row(cascade, row, get_mode_number(i));
        }
    }

    run_inverse_fft(points);

    if (is_z_pass) {
        for (uint i = 0u; i < 4u; i++) {
            uint z = gl_LocalInvocationIndex + i * QUARTER;
            next_lines[get_line_index(cascade, z, field, nx) / 4u] = pack_half_floats(points[i]);
        }
    } else {
        uvec4 foam = uvec4(packed_foam & 0xFFFFu, packed_foam >> 16);
        for (uint i = 0u; i < 4u; i++) {
            ivec3 texel = ivec3(gl_LocalInvocationIndex + i * QUARTER, row, FIRST_LAYER + cascade);
            store_texel(texel, points[i], foam[i]);
        }
        foam_levels[foam_index] = foam.xy | foam.zw << 16;
    }
}
