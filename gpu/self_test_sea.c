#include "gpu/self_test_sea.h"

#include "sim/core/memory.h"
#include "sim/sea/modes.h"

#include <math.h>

typedef struct mode_number {
    int32_t x, z;
} mode_number;

static const mode_number LONG_WAVES[] = {{1, 1}, {2, -1}, {1, -2}};

static const uint32_t WAVE_COUNTS[THL_SELF_TEST_CASCADE_COUNT] = {THL_COUNT_OF(LONG_WAVES), 16};

/// Each wave's half amplitude times its wave number. The short waves are steep enough to generate
/// foam.
static const float STEEPNESS[THL_SELF_TEST_CASCADE_COUNT] = {0.02F, 0.06F};

/// Each base-4 digit of a mode number selects one input of one FFT stage. The short waves cover
/// every digit value at every digit position, on both axes.
static mode_number get_mode_number(const thl_sea *sea, uint32_t cascade, uint32_t wave) {
    if (cascade == 0) {
        return LONG_WAVES[wave];
    }
    const uint32_t half = sea->desc.size / 2;
    const uint32_t x = (wave % 4 * 0x155 ^ 0x09C) % half;
    const uint32_t z = (wave / 4 * 0x155 ^ 0x2D9) % (2 * half);
    return (mode_number){(int32_t)x, (int32_t)z - (int32_t)half};
}

static void set_cascade_modes(thl_sea *sea, uint32_t index) {
    const thl_cascade *cascade = &sea->cascades[index];
    for (uint32_t wave = 0; wave < WAVE_COUNTS[index]; wave++) {
        const mode_number n = get_mode_number(sea, index, wave);
        const float k = (float)(thl_get_wave_number_step(cascade) * sqrt(n.x * n.x + n.z * n.z));
        const uint32_t random_bits = (wave + 1) * 0x9E3779B9U;
        sea->modes[thl_get_mode_index(cascade, n.x, n.z)] = (thl_wave_mode){
            .forward_amplitude = STEEPNESS[index] / k,
            .backward_amplitude = 0.6F * STEEPNESS[index] / k,
            .forward_phase = (uint16_t)random_bits,
            .backward_phase = (uint16_t)(random_bits >> 16),
            .phase_step = random_bits >> 2,
        };
    }
}

thl_sea *thl_self_test_sea_create(uint32_t size, const thl_allocator *allocator, thl_error *error) {
    const thl_sea_desc desc = {.size = size,
                               .cascade_count = THL_SELF_TEST_CASCADE_COUNT,
                               .cascade_lengths = {61, 29},
                               .choppiness = 0.9F,
                               .tick_seconds = 0.1,
                               .keyframe_ticks = 1,
                               .weather.wind_speed = 20,
                               .allocator = *allocator};
    thl_sea *sea = thl_sea_allocate(&desc, error);
    if (!sea) {
        return nullptr;
    }
    // No keyframe is replayed, but the second keyframe still inherits foam from the first.
    sea->foam_keyframes = 1;
    sea->foam_fade = 0.25F;
    sea->tables[0] = (thl_mode_table){.slice_count = THL_TABLE_SLICE_COUNT,
                                      .bands[0] = {.variance = 1, .weighted_wavelength = 30}};
    for (uint32_t cascade = 0; cascade < THL_SELF_TEST_CASCADE_COUNT; cascade++) {
        set_cascade_modes(sea, cascade);
    }
    return sea;
}

thl_wave_texel thl_self_test_sea_sample(const thl_sea *sea, uint32_t cascade, int64_t keyframe,
                                        thl_point position) {
    const thl_cascade *patch = &sea->cascades[cascade];
    const double step = thl_get_wave_number_step(patch);
    thl_wave_texel sum = {};
    float shear = 0;
    for (uint32_t wave = 0; wave < WAVE_COUNTS[cascade]; wave++) {
        const mode_number n = get_mode_number(sea, cascade, wave);
        const thl_wave_mode *mode = &sea->modes[thl_get_mode_index(patch, n.x, n.z)];
        const thl_angle spatial_phase =
            thl_angle_from_radians((n.x * position.x + n.z * position.z) * step);
        const thl_angle temporal_phase = (uint32_t)keyframe * mode->phase_step;
        const thl_sincos forward = thl_angle_sincos(
            spatial_phase + ((uint32_t)mode->forward_phase << 16) - temporal_phase);
        const thl_sincos backward = thl_angle_sincos(
            spatial_phase - ((uint32_t)mode->backward_phase << 16) + temporal_phase);
        const float height =
            2 * (mode->forward_amplitude * forward.cos + mode->backward_amplitude * backward.cos);
        const float quadrature =
            -2 * (mode->forward_amplitude * forward.sin + mode->backward_amplitude * backward.sin);
        const float kx = (float)(n.x * step);
        const float kz = (float)(n.z * step);
        const float chop = sea->desc.choppiness / sqrtf(kx * kx + kz * kz);
        sum.displacement[0] += chop * kx * quadrature;
        sum.displacement[1] += height;
        sum.displacement[2] += chop * kz * quadrature;
        sum.slope[0] += kx * quadrature;
        sum.slope[1] += kz * quadrature;
        sum.stretch[0] -= chop * kx * kx * height;
        sum.stretch[1] -= chop * kz * kz * height;
        shear -= chop * kx * kz * height;
    }
    sum.foam = thl_compute_new_foam(
        sum.stretch, shear, thl_weather_schedule_get_foam_threshold(&sea->schedule, keyframe));
    return sum;
}
