#include "sim/sea/mode_cache.h"

#include "sim/core/memory.h"
#include "sim/sea/modes.h"

#include <math.h>

/// The GPU starts computing a keyframe this many keyframes before it is displayed.
static constexpr int32_t PIPELINE_KEYFRAMES = 3;

static_assert(THL_TABLE_SLICE_COUNT + PIPELINE_KEYFRAMES < THL_WEATHER_LEAD_KEYFRAMES,
              "building one slice per keyframe must complete a table in time");

thl_sea *thl_sea_copy(const thl_sea *sea, const thl_allocator *allocator, thl_error *error) {
    thl_sea *copy = thl_allocate_object(
        allocator, thl_get_sea_byte_size(THL_MODE_TABLE_COUNT * sea->mode_count), error);
    if (copy) {
        *copy = *sea;
        copy->slices_built = 0;
        // Every weather has the same phases.
        for (uint32_t table = 0; table < THL_MODE_TABLE_COUNT; table++) {
            memcpy(thl_get_table_modes(copy, table), sea->modes,
                   sea->mode_count * sizeof *sea->modes);
            copy->tables[table] = sea->tables[0];
        }
    }
    return copy;
}

/// Returns the table for weather change `index`, resetting it if it held another weather.
static uint32_t acquire_table(thl_sea *sea, uint32_t index) {
    const uint32_t serial = sea->schedule.first_serial + index;
    const uint32_t table = serial % THL_MODE_TABLE_COUNT;
    if (sea->tables[table].serial != serial) {
        sea->tables[table] = (thl_mode_table){.serial = serial};
    }
    return table;
}

static uint32_t complete_table(thl_sea *sea, uint32_t index) {
    const uint32_t table = acquire_table(sea, index);
    thl_fill_amplitudes(sea, table, &sea->schedule.changes[index].weather, THL_TABLE_SLICE_COUNT);
    return table;
}

thl_table_mix thl_prepare_mode_tables(thl_sea *copy, int64_t keyframe) {
    const thl_weather_mix mix = thl_weather_schedule_get_mix(&copy->schedule, keyframe);
    const uint32_t from = complete_table(copy, mix.from);
    return (thl_table_mix){from, complete_table(copy, mix.to), mix.blend};
}

static float get_mean_wavelength(const thl_band_sums *sums) {
    return sums->variance > 1e-16 ? (float)(sums->weighted_wavelength / sums->variance) : 0;
}

thl_keyframe_stats thl_get_keyframe_stats(thl_sea *copy, int64_t keyframe) {
    const thl_table_mix mix = thl_prepare_mode_tables(copy, keyframe);
    thl_keyframe_stats stats = {.tide = thl_weather_schedule_get_tide(&copy->schedule, keyframe)};
    double variance = 0;
    double amplitude_sum = 0;
    for (uint32_t i = 0; i < copy->desc.cascade_count; i++) {
        const thl_band_sums *from = &copy->tables[mix.from].bands[i];
        const thl_band_sums *to = &copy->tables[mix.to].bands[i];
        stats.mean_wavelength[i] =
            thl_mix(get_mean_wavelength(from), get_mean_wavelength(to), mix.blend);
        variance += from->variance * (1 - mix.blend) + to->variance * mix.blend;
        // An upper bound, since sqrt(a + b) <= sqrt(a) + sqrt(b).
        amplitude_sum += from->amplitude * sqrtf(1 - mix.blend) + to->amplitude * sqrtf(mix.blend);
    }
    stats.significant_height = (float)(4 * sqrt(variance));
    // The margin covers rounding to 16-bit floats.
    stats.max_height = (float)(1.002 * amplitude_sum);
    return stats;
}

void thl_prebuild_next_mode_table(thl_sea *copy, int64_t keyframe) {
    const uint32_t index = thl_weather_schedule_get_mix(&copy->schedule, keyframe).to + 1;
    if (index < copy->schedule.count) {
        const thl_weather_change *next = &copy->schedule.changes[index];
        const uint32_t table = acquire_table(copy, index);
        const int64_t remaining_keyframes = next->transition.start - PIPELINE_KEYFRAMES - keyframe;
        const int64_t slice_count = THL_MAX(copy->tables[table].slice_count + 1,
                                            THL_TABLE_SLICE_COUNT - remaining_keyframes);
        thl_fill_amplitudes(copy, table, &next->weather,
                            (uint32_t)THL_MIN(slice_count, THL_TABLE_SLICE_COUNT));
    }
}
