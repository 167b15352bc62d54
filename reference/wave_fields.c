#include "reference/wave_fields.h"

#include "sim/core/memory.h"

#include <math.h>

static constexpr int32_t INVERSE = 1;
static constexpr int32_t MAX_MODE_EXTENT = THL_MAX_SEA_SIZE / 2;
static constexpr int32_t TEXEL_FLOATS = sizeof(thl_wave_texel) / sizeof(float);

/// A field's spectrum is the height spectrum times (i kx)^x_power (i kz)^z_power, and if
/// `is_choppy`, times choppiness / |k|.
typedef struct field_factor {
    int x_power, z_power;
    bool is_choppy;
} field_factor;

static constexpr field_factor FACTORS[] = {
    [THL_FIELD_DISPLACEMENT_X] = {1, 0, true}, [THL_FIELD_HEIGHT] = {0, 0, false},
    [THL_FIELD_DISPLACEMENT_Z] = {0, 1, true}, [THL_FIELD_SLOPE_X] = {1, 0, false},
    [THL_FIELD_SLOPE_Z] = {0, 1, false},       [THL_FIELD_STRETCH_X] = {2, 0, true},
    [THL_FIELD_STRETCH_Z] = {0, 2, true},      [THL_FIELD_SHEAR] = {1, 1, true},
};

/// Lines are padded, since with a power-of-two stride one row of them would map to a single cache
/// set.
static size_t get_line_stride(const thl_sea *sea) {
    return (size_t)sea->desc.size + 8;
}

bool thl_wave_fft_init(thl_wave_fft *fft, const thl_allocator *allocator, thl_sea *sea) {
    const size_t size = sea->desc.size;
    // With a NULL buffer, kiss_fft_alloc reports the size of the plan.
    size_t plan_bytes = 0;
    kiss_fft_alloc((int)size, INVERSE, nullptr, &plan_bytes);
    *fft = (thl_wave_fft){
        .sea = sea,
        .plan = thl_allocate(allocator, plan_bytes, 1),
        .spectrum = thl_allocate(allocator, size / 2 * size, sizeof(kiss_fft_cpx)),
        .lines = thl_allocate(allocator, size / 2 * get_line_stride(sea), sizeof(kiss_fft_cpx)),
    };
    return fft->plan && fft->spectrum && fft->lines &&
           kiss_fft_alloc((int)size, INVERSE, fft->plan, &plan_bytes);
}

bool thl_wave_fft_has_float_transform(thl_wave_fft *fft) {
    // Both arrays hold many lines, so they are large enough for one line of any scalar type.
    const size_t size = fft->sea->desc.size;
    memset(fft->spectrum, 0, size / 2 * size * sizeof *fft->spectrum);
    fft->spectrum[1].r = 1;
    kiss_fft(fft->plan, fft->spectrum, fft->lines);
    return fabsf(fft->lines[0].r - 1) + fabsf(fft->lines[size / 4].i - 1) < 1e-3F;
}

void thl_wave_fft_release(thl_wave_fft *fft, const thl_allocator *allocator) {
    thl_release(allocator, fft->plan);
    thl_release(allocator, fft->spectrum);
    thl_release(allocator, fft->lines);
}

static float mix_amplitudes(float from, float to, float blend) {
    return sqrtf(from * from * (1 - blend) + to * to * blend);
}

/// Uses two loops, since compilers do not vectorise one that both unpacks modes and rotates them.
static void compute_spectrum_row(const thl_wave_mode *from, const thl_wave_mode *to, float blend,
                                 uint32_t keyframe, size_t count, kiss_fft_cpx *column) {
    float amplitudes[2][2][MAX_MODE_EXTENT];
    thl_angle angles[2][MAX_MODE_EXTENT];
    for (size_t nx = 0; nx < count; nx++) {
        const thl_angle phase_advance = keyframe * from[nx].phase_step;
        angles[0][nx] = ((uint32_t)from[nx].forward_phase << 16) - phase_advance;
        angles[1][nx] = ((uint32_t)from[nx].backward_phase << 16) - phase_advance;
        amplitudes[0][0][nx] = from[nx].forward_amplitude;
        amplitudes[0][1][nx] = to[nx].forward_amplitude;
        amplitudes[1][0][nx] = from[nx].backward_amplitude;
        amplitudes[1][1][nx] = to[nx].backward_amplitude;
    }
    float re[MAX_MODE_EXTENT];
    float im[MAX_MODE_EXTENT];
    for (size_t nx = 0; nx < count; nx++) {
        const float forward_amplitude =
            mix_amplitudes(amplitudes[0][0][nx], amplitudes[0][1][nx], blend);
        const float backward_amplitude =
            mix_amplitudes(amplitudes[1][0][nx], amplitudes[1][1][nx], blend);
        const thl_sincos forward = thl_angle_sincos(angles[0][nx]);
        const thl_sincos backward = thl_angle_sincos(angles[1][nx]);
        re[nx] = forward_amplitude * forward.cos + backward_amplitude * backward.cos;
        im[nx] = forward_amplitude * forward.sin - backward_amplitude * backward.sin;
    }
    for (size_t nx = 0; nx < count; nx++) {
        column[nx * 2 * count] = (kiss_fft_cpx){re[nx], im[nx]};
    }
}

void thl_wave_fft_compute_spectrum(thl_wave_fft *fft, uint32_t cascade, int64_t keyframe) {
    fft->cascade = &fft->sea->cascades[cascade];
    const size_t mode_extent = fft->cascade->mode_extent;
    const thl_table_mix mix = thl_prepare_mode_tables(fft->sea, keyframe);
    const thl_wave_mode *from = thl_get_table_modes(fft->sea, mix.from) + fft->cascade->first_mode;
    const thl_wave_mode *to = thl_get_table_modes(fft->sea, mix.to) + fft->cascade->first_mode;
    for (size_t row = 0; row < 2 * mode_extent; row++) {
        compute_spectrum_row(&from[row * mode_extent], &to[row * mode_extent], mix.blend,
                             (uint32_t)keyframe, mode_extent, &fft->spectrum[row]);
    }
}

static float raise_to_power(float k, int power) {
    return (power > 0 ? k : 1) * (power > 1 ? k : 1);
}

/// Transforms the field's spectrum along z, omitting the powers of i.
static void transform_along_z(thl_wave_fft *fft, field_factor factor) {
    const int32_t size = (int32_t)fft->sea->desc.size;
    const int32_t mode_extent = (int32_t)fft->cascade->mode_extent;
    const float step = (float)thl_get_wave_number_step(fft->cascade);
    // The choppiness factor is scale / |k|. For other fields it evaluates to 1 / sqrt(1), which
    // saves a branch.
    const float scale = factor.is_choppy ? fft->sea->desc.choppiness : 1;
    const float k_weight = factor.is_choppy ? 1 : 0;
    const float min_k_squared = factor.is_choppy ? step * step : 1;
    kiss_fft_cpx input[THL_MAX_SEA_SIZE] = {};
    for (int32_t nx = 0; nx < mode_extent; nx++) {
        const float kx = (float)nx * step;
        const float x_factor = scale * raise_to_power(kx, factor.x_power);
        const kiss_fft_cpx *heights = &fft->spectrum[(ptrdiff_t)(2 * nx + 1) * mode_extent];
        // First the negative wave numbers, which go at the end of the input, then the others.
        for (int32_t first = -mode_extent; first <= 0; first += mode_extent) {
            for (int32_t nz = first; nz < first + mode_extent; nz++) {
                const float kz = (float)nz * step;
                const float multiplier =
                    x_factor * raise_to_power(kz, factor.z_power) /
                    sqrtf(THL_MAX((kx * kx + kz * kz) * k_weight, min_k_squared));
                input[nz + (first < 0 ? size : 0)] =
                    (kiss_fft_cpx){heights[nz].r * multiplier, heights[nz].i * multiplier};
            }
        }
        kiss_fft(fft->plan, input, &fft->lines[(size_t)nx * get_line_stride(fft->sea)]);
    }
}

static kiss_fft_cpx multiply_by_power_of_i(kiss_fft_cpx value, int power) {
    const float re = (float)(1 - power);
    const float im = (float)(power % 2);
    return (kiss_fft_cpx){value.r * re - value.i * im, value.r * im + value.i * re};
}

void thl_wave_fft_compute_field(thl_wave_fft *fft, thl_wave_field field, float *values,
                                size_t stride, size_t pitch) {
    const field_factor factor = FACTORS[field];
    const int power = factor.x_power + factor.z_power;
    const size_t size = fft->sea->desc.size;
    transform_along_z(fft, factor);
    // Rows are real, so one complex transform computes two, as first + i * second.
    kiss_fft_cpx input[THL_MAX_SEA_SIZE] = {};
    for (size_t z = 0; z < size; z += 2) {
        for (size_t nx = 0; nx < fft->cascade->mode_extent; nx++) {
            const kiss_fft_cpx *pair = &fft->lines[nx * get_line_stride(fft->sea) + z];
            const kiss_fft_cpx first = multiply_by_power_of_i(pair[0], power);
            const kiss_fft_cpx second = multiply_by_power_of_i(pair[1], power);
            input[(size - nx) & (size - 1)] =
                (kiss_fft_cpx){first.r + second.i, second.r - first.i};
            input[nx] = (kiss_fft_cpx){first.r - second.i, second.r + first.i};
        }
        kiss_fft_cpx rows[THL_MAX_SEA_SIZE];
        kiss_fft(fft->plan, input, rows);
        for (size_t x = 0; x < size; x++) {
            values[(z * pitch + x) * stride] = rows[x].r;
            values[((z + 1) * pitch + x) * stride] = rows[x].i;
        }
    }
}

static void compute_channel(thl_wave_fft *fft, thl_wave_field field, thl_wave_texel *texels,
                            size_t offset) {
    thl_wave_fft_compute_field(fft, field, (float *)((char *)texels + offset), TEXEL_FLOATS,
                               fft->sea->desc.size);
}

/// slope[0] temporarily holds the shear.
static void advance_foam(const thl_sea *sea, int64_t keyframe, thl_wave_texel *texels) {
    const float threshold = thl_weather_schedule_get_foam_threshold(&sea->schedule, keyframe);
    for (size_t i = 0; i < (size_t)sea->desc.size * sea->desc.size; i++) {
        thl_wave_texel *texel = &texels[i];
        const float new_foam = thl_compute_new_foam(texel->stretch, texel->slope[0], threshold);
        texel->foam = THL_MAX(texel->foam - sea->foam_fade, new_foam);
    }
}

uint32_t thl_wave_fft_compute_texels(thl_wave_fft *fft, uint32_t cascade, int64_t keyframe,
                                     bool foam, thl_wave_texel *texels) {
    const thl_sea *sea = fft->sea;
    memset(texels, 0, (size_t)sea->desc.size * sea->desc.size * sizeof *texels);
    const uint32_t keyframe_count = foam ? sea->foam_keyframes : 1;
    for (int64_t replayed = keyframe - keyframe_count + 1; replayed <= keyframe; replayed++) {
        thl_wave_fft_compute_spectrum(fft, cascade, replayed);
        compute_channel(fft, THL_FIELD_STRETCH_X, texels, offsetof(thl_wave_texel, stretch[0]));
        compute_channel(fft, THL_FIELD_STRETCH_Z, texels, offsetof(thl_wave_texel, stretch[1]));
        if (foam) {
            compute_channel(fft, THL_FIELD_SHEAR, texels, offsetof(thl_wave_texel, slope[0]));
            advance_foam(sea, replayed, texels);
        }
    }
    compute_channel(fft, THL_FIELD_DISPLACEMENT_X, texels,
                    offsetof(thl_wave_texel, displacement[0]));
    compute_channel(fft, THL_FIELD_HEIGHT, texels, offsetof(thl_wave_texel, displacement[1]));
    compute_channel(fft, THL_FIELD_DISPLACEMENT_Z, texels,
                    offsetof(thl_wave_texel, displacement[2]));
    compute_channel(fft, THL_FIELD_SLOPE_X, texels, offsetof(thl_wave_texel, slope[0]));
    compute_channel(fft, THL_FIELD_SLOPE_Z, texels, offsetof(thl_wave_texel, slope[1]));
    return keyframe_count;
}
