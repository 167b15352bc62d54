#include "sim/sea/modes.h"

#include "sim/core/hash.h"
#include "sim/core/memory.h"
#include "sim/sea/spectrum.h"

#include <math.h>

/// A cascade's band starts at the wavelength that fits this many times into its length. Longer
/// waves would tile visibly, and have too few possible directions.
static constexpr double WAVES_AT_BAND_START = 6;

/// Interpolating two keyframes attenuates a wave whose phase advances far between them, so ripples
/// would pulse. Waves under a metre long are limited to this many radians per keyframe, which loses
/// at most 8%.
static constexpr double MAX_RIPPLE_STEP = 0.8;
static constexpr double RIPPLE_WAVE_NUMBER = 2 * THL_PI;

/// A range of wave numbers, in rad/m.
typedef struct wave_band {
    double low, high;
} wave_band;

static wave_band get_band(const thl_sea_desc *desc, uint32_t cascade) {
    const double start = 2 * THL_PI * WAVES_AT_BAND_START;
    return (wave_band){
        cascade == 0 ? 0 : start / desc->cascade_lengths[cascade],
        cascade + 1 == desc->cascade_count ? HUGE_VAL : start / desc->cascade_lengths[cascade + 1]};
}

/// Returns the number of modes.
static uint32_t init_cascades(const thl_sea_desc *desc, thl_cascade cascades[THL_MAX_CASCADES]) {
    uint32_t mode_count = 0;
    for (uint32_t i = 0; i < desc->cascade_count; i++) {
        thl_cascade *cascade = &cascades[i];
        cascade->length = desc->cascade_lengths[i];
        const double required_extent =
            get_band(desc, i).high / thl_get_wave_number_step(cascade) + 1.5;
        cascade->mode_extent = ((uint32_t)THL_MIN(required_extent, desc->size * 0.5) + 3) & ~3U;
        cascade->first_mode = mode_count;
        cascade->fade_depth = (float)THL_MIN(cascade->length / 32, 40);
        mode_count += 2 * cascade->mode_extent * cascade->mode_extent;
    }
    return mode_count;
}

thl_sea *thl_sea_allocate(const thl_sea_desc *desc, thl_error *error) {
    thl_cascade cascades[THL_MAX_CASCADES] = {};
    const uint32_t mode_count = init_cascades(desc, cascades);
    thl_sea *sea = thl_allocate_object(&desc->allocator, thl_get_sea_byte_size(mode_count), error);
    if (sea) {
        sea->desc = *desc;
        memcpy(sea->cascades, cascades, sizeof cascades);
        sea->mode_count = mode_count;
        sea->schedule.count = 1;
        sea->schedule.changes[0] =
            thl_create_weather_change(&desc->weather, desc->depth, (thl_keyframe_range){});
    }
    return sea;
}

/// Integrates the variance over the cells of wave-number space around modes (nx, nz) and (nx, -nz).
/// Near k = 0 a cell is as wide as the spectral peak and may straddle the band's edge, so it is
/// supersampled there.
static void compute_mode_variances(const thl_spectrum *spectrum, wave_band band, double step,
                                   int32_t nx, int32_t nz, thl_wave_density variances[2]) {
    const int32_t ring = THL_MAX(nx, nz);
    const int32_t sample_count = ring <= 8 ? 8 : ring <= 32 ? 2 : 1;
    const double area = (step / sample_count) * (step / sample_count);
    variances[0] = variances[1] = (thl_wave_density){};
    for (int32_t j = 0; j < sample_count; j++) {
        for (int32_t i = 0; i < sample_count; i++) {
            const double kx = (nx + (i + 0.5) / sample_count - 0.5) * step;
            const double kz = (nz + (j + 0.5) / sample_count - 0.5) * step;
            const double k_squared = kx * kx + kz * kz;
            if (k_squared >= band.low * band.low && k_squared < band.high * band.high) {
                thl_spectrum_add_densities(spectrum, kx, kz, area, variances);
            }
        }
    }
}

static uint16_t hash_phase(uint64_t seed, uint32_t cascade, int32_t nx, int32_t nz) {
    const int32_t key[3] = {(int32_t)cascade, nx, nz};
    return (uint16_t)XXH3_64bits_withSeed(key, sizeof key, seed);
}

static thl_angle get_phase_step(const thl_sea_desc *desc, double k) {
    const double keyframe_seconds = thl_get_keyframe_seconds(desc);
    const double step = thl_get_wave_frequency(k, desc->depth) * keyframe_seconds;
    const double max_step =
        THL_MAX(sqrt(THL_GRAVITY * RIPPLE_WAVE_NUMBER) * keyframe_seconds, MAX_RIPPLE_STEP);
    return thl_angle_from_radians(THL_MIN(step, max_step));
}

void thl_fill_phases(thl_sea *sea) {
    for (uint32_t cascade_index = 0; cascade_index < sea->desc.cascade_count; cascade_index++) {
        const thl_cascade *cascade = &sea->cascades[cascade_index];
        const double step = thl_get_wave_number_step(cascade);
        const int32_t mode_extent = (int32_t)cascade->mode_extent;
        for (int32_t nz = 1 - mode_extent; nz < mode_extent; nz++) {
            for (int32_t nx = nz == 0 ? 1 : 0; nx < mode_extent; nx++) {
                sea->modes[thl_get_mode_index(cascade, nx, nz)] = (thl_wave_mode){
                    .forward_phase = hash_phase(sea->desc.seed, cascade_index, nx, nz),
                    .backward_phase = hash_phase(sea->desc.seed, cascade_index, -nx, -nz),
                    .phase_step = get_phase_step(&sea->desc, step * sqrt(nx * nx + nz * nz)),
                };
            }
        }
    }
}

/// Flushes negligible amplitudes to zero, since denormal numbers are slow.
static float get_half_amplitude(double variance) {
    return variance > 1e-30 ? (float)sqrt(variance / 2) : 0;
}

static void set_mode(thl_sea *sea, uint32_t table, uint32_t cascade_index, int32_t nx, int32_t nz,
                     thl_wave_density energy) {
    const thl_cascade *cascade = &sea->cascades[cascade_index];
    thl_wave_mode *mode =
        &sea->modes[table * sea->mode_count + thl_get_mode_index(cascade, nx, nz)];
    mode->forward_amplitude = get_half_amplitude(energy.forward);
    mode->backward_amplitude = get_half_amplitude(energy.backward);
    // On the line nx = 0, the opposite wave has its own entry.
    const double variance = energy.forward + (nx == 0 ? 0 : energy.backward);
    thl_band_sums *sums = &sea->tables[table].bands[cascade_index];
    sums->variance += variance;
    sums->weighted_wavelength += variance * cascade->length / sqrt(nx * nx + nz * nz);
    sums->amplitude += 2.0 * (mode->forward_amplitude + (nx == 0 ? 0 : mode->backward_amplitude));
}

/// Slices are interleaved rows, which balances their cost: rows near k = 0 are the most expensive.
static void fill_slice(thl_sea *sea, uint32_t table, const thl_spectrum *spectrum,
                       uint32_t cascade_index) {
    const wave_band band = get_band(&sea->desc, cascade_index);
    const double step = thl_get_wave_number_step(&sea->cascades[cascade_index]);
    const int32_t mode_extent = (int32_t)sea->cascades[cascade_index].mode_extent;
    for (int32_t nz = (int32_t)sea->tables[table].slice_count; nz < mode_extent;
         nz += THL_TABLE_SLICE_COUNT) {
        for (int32_t nx = nz == 0 ? 1 : 0; nx < mode_extent; nx++) {
            thl_wave_density energies[2];
            compute_mode_variances(spectrum, band, step, nx, nz, energies);
            set_mode(sea, table, cascade_index, nx, nz, energies[0]);
            if (nz > 0) {
                set_mode(sea, table, cascade_index, nx, -nz, energies[1]);
            }
        }
    }
}

void thl_fill_amplitudes(thl_sea *sea, uint32_t table, const thl_weather *weather,
                         uint32_t slice_count) {
    if (sea->tables[table].slice_count >= slice_count) {
        return;
    }
    const thl_spectrum spectrum = thl_spectrum_from_weather(weather, sea->desc.depth);
    for (; sea->tables[table].slice_count < slice_count; sea->tables[table].slice_count++) {
        for (uint32_t i = 0; i < sea->desc.cascade_count; i++) {
            fill_slice(sea, table, &spectrum, i);
        }
        sea->slices_built++;
    }
}
