// The table of wave modes, which is the input of both back ends' FFT.
//
// The surface is real, so the spectrum at -k is the conjugate of that at k, and the table stores
// only kx >= 0. With t = keyframe * phase_step, the spectrum at a mode's k is the sum of
//
//     forward_amplitude * exp(i (forward_phase - t))
//     backward_amplitude * exp(-i (backward_phase - t))
//
// and the height at x is the sum over all k of the spectrum times exp(i k.x).
#ifndef THL_SEA_SEA_H
#define THL_SEA_SEA_H

#include "sim/core/deterministic_math.h"
#include "sim/sea/weather_schedule.h"

#include <tidehaul/sea.h>

static constexpr int64_t THL_MAX_TICK = INT64_C(1) << 53;

static constexpr int32_t THL_MAX_FOAM_KEYFRAMES = 256;
static constexpr int32_t THL_MODE_TABLE_COUNT = 3;
static constexpr int32_t THL_TABLE_SLICE_COUNT = 8;

/// Foam is quantised to this many steps. They are exact in 16-bit floats, so foam fades
/// identically, and reaches zero at the same keyframe, whichever way a GPU rounds.
static constexpr float THL_FOAM_STEPS = 1024;

/// Foam generated per unit by which the surface's Jacobian is below the threshold.
static constexpr float THL_FOAM_GAIN = 8;

/// Returns the foam that one keyframe generates at a point with the given `stretch` and `shear`.
static inline float thl_compute_new_foam(const float stretch[2], float shear, float threshold) {
    const float jacobian = (1 + stretch[0]) * (1 + stretch[1]) - shear * shear;
    const float foam = thl_clamp((threshold - jacobian) * THL_FOAM_GAIN, 0, 1);
    return (float)thl_floor(foam * THL_FOAM_STEPS + 0.5F) / THL_FOAM_STEPS;
}

/// Two waves of equal wavelength that travel in opposite directions. shaders/ocean.comp reads this
/// layout.
typedef struct thl_wave_mode {
    float forward_amplitude, backward_amplitude; ///< Half of each wave's amplitude.
    uint16_t forward_phase, backward_phase;      ///< The high 16 bits of a thl_angle.
    thl_angle phase_step;                        ///< The advance of both phases per keyframe.
} thl_wave_mode;

/// Mode (nx, nz) has k = (nx, nz) * 2 pi / length. Modes outside 0 <= nx < mode_extent and |nz| <
/// mode_extent are zero: each cascade but the last holds a narrow band, so most of its FFT input is
/// zero.
typedef struct thl_cascade {
    double length;
    uint32_t mode_extent; ///< A multiple of 4, at most half the FFT size.
    uint32_t first_mode;  ///< Starts 2 * mode_extent rows of mode_extent modes, in ascending nz.
    float fade_depth;     ///< Waves are attenuated in water shallower than this.
} thl_cascade;

/// Sums over the waves of one cascade.
typedef struct thl_band_sums {
    double variance;
    double weighted_wavelength; ///< Weighted by variance.
    double amplitude;
} thl_band_sums;

/// Metadata of one weather's mode table.
typedef struct thl_mode_table {
    uint32_t serial;      ///< The weather's sequence number.
    uint32_t slice_count; ///< The number of slices built so far.
    thl_band_sums bands[THL_MAX_CASCADES];
} thl_mode_table;

/// A single allocation with no internal pointers, so that a lift can copy it.
struct thl_sea {
    thl_sea_desc desc; ///< With cascade_lengths and keyframe_ticks resolved.
    thl_cascade cascades[THL_MAX_CASCADES];
    double peak_period;      ///< The peak period of the initial weather.
    uint32_t foam_keyframes; ///< Foam depends on this many keyframes, the current one included.
    float foam_fade;         ///< Foam lost per keyframe.
    thl_weather_schedule schedule;
    /// A sea has only the table of its initial weather. A lift's copy has all: see mode_cache.h.
    thl_mode_table tables[THL_MODE_TABLE_COUNT];
    uint64_t slices_built;
    uint32_t mode_count; ///< Per table.
    thl_wave_mode modes[];
};

static inline double thl_get_keyframe_seconds(const thl_sea_desc *desc) {
    return desc->tick_seconds * desc->keyframe_ticks;
}

static inline size_t thl_get_sea_byte_size(uint32_t mode_count) {
    return sizeof(thl_sea) + mode_count * sizeof(thl_wave_mode);
}

static inline uint32_t thl_get_mode_index(const thl_cascade *cascade, int32_t nx, int32_t nz) {
    return cascade->first_mode +
           (uint32_t)(nz + (int32_t)cascade->mode_extent) * cascade->mode_extent + (uint32_t)nx;
}

static inline double thl_get_wave_number_step(const thl_cascade *cascade) {
    return 2 * THL_PI / cascade->length;
}

/// Returns the size of one fixed-point unit in 2^-64 of the cascade's patch length. The high 32
/// bits of its wrapping product with a coordinate are the position in the patch, exact at any
/// distance.
static inline uint64_t thl_get_patch_per_unit(const thl_cascade *cascade, double metres_per_unit) {
    return (uint64_t)(metres_per_unit / cascade->length * 0x1p64);
}

/// A hash omits `size` and `foam_seconds`, which only add detail, so lockstep peers may differ in
/// them.
void thl_serialize_sea_desc(thl_sea_desc *desc, thl_serializer *serializer);

#endif
