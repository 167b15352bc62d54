#include "sim/sea/sea.h"

#include "sim/core/error.h"
#include "sim/core/memory.h"
#include "sim/sea/modes.h"
#include "sim/sea/spectrum.h"
#include "sim/sea/weather.h"

#include <math.h>

/// No two have a short common period, and each band ends within the modes of the smallest FFT size.
static constexpr double DEFAULT_LENGTHS[THL_MAX_CASCADES] = {503, 97, 19, 3.7};

static constexpr double MAX_LENGTH = 100000;

/// If fewer dominant waves fit in the longest cascade, the sea tiles visibly.
static constexpr double PEAK_WAVES_IN_FIRST_CASCADE = 6;

/// If more fit in the third cascade, the smallest FFT size truncates too much of the spectrum's
/// tail.
static constexpr double PEAK_WAVES_IN_THIRD_CASCADE = 6;

/// Keeps every default length above the minimum that check_cascades accepts.
static constexpr double MIN_SCALE = 1.0 / 64;

static constexpr double DEFAULT_KEYFRAME_SECONDS = 0.1;

thl_sea_desc thl_sea_defaults(void) {
    return (thl_sea_desc){
        .size = 256,
        .cascade_count = 3,
        .choppiness = 1,
        .foam_seconds = 3,
        .tick_seconds = 0.1,
        .weather = {.wind_speed = 8, .fetch = 100000},
    };
}

static bool has_custom_lengths(const thl_sea_desc *desc) {
    bool has_length = false;
    for (uint32_t i = 0; i < desc->cascade_count; i++) {
        has_length |= desc->cascade_lengths[i] != 0;
    }
    return has_length;
}

static uint32_t resolve_keyframe_ticks(const thl_sea_desc *desc) {
    const uint32_t nearest = thl_round_wrapping(DEFAULT_KEYFRAME_SECONDS / desc->tick_seconds);
    return desc->keyframe_ticks ? desc->keyframe_ticks : THL_MAX(nearest, 1);
}

static thl_status check_cascades(const thl_sea_desc *desc, thl_error *error) {
    THL_REQUIRE(desc->size >= THL_MIN_SEA_SIZE && desc->size <= THL_MAX_SEA_SIZE &&
                    (desc->size & (desc->size - 1)) == 0,
                error, "size is %u, but must be a power of two from %d to %d", desc->size,
                THL_MIN_SEA_SIZE, THL_MAX_SEA_SIZE);
    THL_TRY(thl_check_range("cascade_count", desc->cascade_count, 1, THL_MAX_CASCADES, error));
    const double *lengths = desc->cascade_lengths;
    for (uint32_t i = 0; has_custom_lengths(desc) && i < desc->cascade_count; i++) {
        THL_TRY(thl_check_range("one of cascade_lengths", lengths[i], 0.05, MAX_LENGTH, error));
        THL_REQUIRE(i == 0 || lengths[i] <= lengths[i - 1] / 2, error,
                    "cascade_lengths[%u] is %g, but must be at most half the previous length", i,
                    lengths[i]);
    }
    return THL_OK;
}

static thl_status check_desc(const thl_sea_desc *desc, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_TRY(check_cascades(desc, error));
    THL_TRY(thl_check_range("choppiness", desc->choppiness, 0, 2, error));
    THL_TRY(thl_check_range("tick_seconds", desc->tick_seconds, 0.001, 1, error));
    THL_TRY(thl_check_range("keyframe_ticks", desc->keyframe_ticks, 0,
                            floor(1 / desc->tick_seconds + 1e-9), error));
    THL_TRY(thl_check_range(
        "foam_seconds", desc->foam_seconds, 0,
        THL_MAX_FOAM_KEYFRAMES * desc->tick_seconds * resolve_keyframe_ticks(desc), error));
    if (desc->depth != 0) {
        THL_TRY(thl_check_range("depth", desc->depth, 0.1, 11000, error));
    }
    THL_TRY(thl_weather_check(&desc->weather, desc->depth, error));
    thl_error cause;
    THL_REQUIRE(thl_weather_check(&desc->strongest, desc->depth, &cause) == THL_OK, error,
                "in strongest, %s", cause.message);
    return THL_OK;
}

static double get_long_wavelength(const thl_weather *weather, float depth) {
    const thl_spectrum spectrum = thl_spectrum_from_weather(weather, depth);
    return thl_spectrum_get_long_wavelength(&spectrum);
}

static double get_default_scale(const thl_sea_desc *desc) {
    const double initial = get_long_wavelength(&desc->weather, desc->depth);
    const double strongest = get_long_wavelength(&desc->strongest, desc->depth);
    const double wavelength = THL_MAX(initial, strongest);
    const double min_scale = PEAK_WAVES_IN_FIRST_CASCADE * wavelength / DEFAULT_LENGTHS[0];
    const double max_scale = PEAK_WAVES_IN_THIRD_CASCADE * wavelength / DEFAULT_LENGTHS[2];
    if (wavelength > 0 && max_scale < 1) {
        return THL_MAX(max_scale, MIN_SCALE);
    }
    return THL_MIN(THL_MAX(min_scale, 1), (MAX_LENGTH - 1) / DEFAULT_LENGTHS[0]);
}

static void resolve_cascade_lengths(thl_sea_desc *desc) {
    const double scale = get_default_scale(desc);
    const bool is_custom = has_custom_lengths(desc);
    for (uint32_t i = 0; i < THL_MAX_CASCADES; i++) {
        const double length = is_custom ? desc->cascade_lengths[i] : DEFAULT_LENGTHS[i] * scale;
        desc->cascade_lengths[i] = i < desc->cascade_count ? length : 0;
    }
}

static void init_foam(thl_sea *sea) {
    const thl_sea_desc *desc = &sea->desc;
    const double keyframes = desc->foam_seconds / thl_get_keyframe_seconds(desc);
    sea->foam_keyframes = THL_MAX(thl_round_wrapping(keyframes), 1);
    sea->foam_fade = ceilf(THL_FOAM_STEPS / (float)sea->foam_keyframes) / THL_FOAM_STEPS;
}

thl_sea *thl_sea_create(const thl_sea_desc *desc, thl_error *error) {
    if (check_desc(desc, error) != THL_OK) {
        return nullptr;
    }
    thl_sea_desc resolved = *desc;
    resolved.keyframe_ticks = resolve_keyframe_ticks(desc);
    resolve_cascade_lengths(&resolved);
    thl_sea *sea = thl_sea_allocate(&resolved, error);
    if (sea) {
        const thl_spectrum spectrum = thl_spectrum_from_weather(&desc->weather, desc->depth);
        sea->peak_period = thl_spectrum_get_peak_period(&spectrum);
        init_foam(sea);
        thl_fill_phases(sea);
        thl_fill_amplitudes(sea, 0, &desc->weather, THL_TABLE_SLICE_COUNT);
    }
    return sea;
}

void thl_sea_destroy(thl_sea *sea) {
    if (sea) {
        thl_release(&sea->desc.allocator, sea);
    }
}

thl_sea_info thl_sea_get_info(const thl_sea *sea) {
    double variance = 0;
    for (uint32_t i = 0; i < sea->desc.cascade_count; i++) {
        variance += sea->tables[0].bands[i].variance;
    }
    thl_sea_info info = {
        .size = sea->desc.size,
        .cascade_count = sea->desc.cascade_count,
        .keyframe_ticks = sea->desc.keyframe_ticks,
        .significant_height = 4 * sqrt(variance),
        .peak_period = sea->peak_period,
    };
    memcpy(info.cascade_lengths, sea->desc.cascade_lengths, sizeof info.cascade_lengths);
    return info;
}

void thl_serialize_sea_desc(thl_sea_desc *desc, thl_serializer *serializer) {
    if (serializer->mode != THL_SERIALIZER_HASH) {
        THL_SERIALIZE(serializer, desc->size);
        THL_SERIALIZE(serializer, desc->foam_seconds);
    }
    THL_SERIALIZE(serializer, desc->seed);
    THL_SERIALIZE(serializer, desc->cascade_count);
    THL_SERIALIZE(serializer, desc->cascade_lengths);
    THL_SERIALIZE(serializer, desc->depth);
    THL_SERIALIZE(serializer, desc->choppiness);
    THL_SERIALIZE(serializer, desc->tick_seconds);
    THL_SERIALIZE(serializer, desc->keyframe_ticks);
    thl_serialize_weather(&desc->weather, serializer);
}
