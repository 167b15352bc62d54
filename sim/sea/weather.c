#include "sim/sea/weather.h"

#include "sim/core/deterministic_math.h"
#include "sim/core/error.h"
#include "sim/sea/spectrum.h"

#include <math.h>

static constexpr double MAX_WAVE_HEIGHT = 50;
static constexpr double MAX_PERIOD = 40;

/// The probable wave height in metres on the open sea, indexed by Beaufort force.
static constexpr float BEAUFORT_HEIGHTS[] = {0, 0.1F, 0.2F, 0.6F, 1,     2, 3,
                                             4, 5.5F, 7,    9,    11.5F, 14};

thl_status thl_weather_from_beaufort(float force, thl_weather *weather, thl_error *error) {
    THL_REQUIRE_POINTER(weather, error);
    THL_TRY(thl_check_range("force", force, 0, 12, error));
    const int32_t index = THL_MIN((int32_t)force, 11);
    *weather = (thl_weather){
        .wind_speed = 0.836F * force * sqrtf(force),
        .fetch = 100000,
        .wave_height =
            thl_mix(BEAUFORT_HEIGHTS[index], BEAUFORT_HEIGHTS[index + 1], force - (float)index),
    };
    return THL_OK;
}

static thl_status check_heading(const char *name, float heading, thl_error *error) {
    return thl_check_range(name, heading, -THL_MAX_RADIANS, THL_MAX_RADIANS, error);
}

static thl_status check_period(const char *name, float period, thl_error *error) {
    return period == 0 ? THL_OK : thl_check_range(name, period, 0.1, MAX_PERIOD, error);
}

static thl_status check_table(const thl_weather *weather, thl_error *error) {
    const thl_spectrum_table *table = &weather->table;
    if (weather->spectrum != THL_SPECTRUM_TABLE) {
        THL_REQUIRE(table->count == 0, error,
                    "table is set, but spectrum is not THL_SPECTRUM_TABLE");
        return THL_OK;
    }
    THL_REQUIRE(weather->wave_height == 0, error,
                "wave_height is set, but must be 0 with a spectrum table");
    THL_TRY(thl_check_range("table.count", table->count, 2, THL_MAX_SPECTRUM_ROWS, error));
    for (uint32_t i = 0; i < table->count; i++) {
        const thl_spectrum_row *row = &table->rows[i];
        THL_TRY(thl_check_range("a table's frequency", row->frequency, 0,
                                THL_MAX_SPECTRUM_FREQUENCY, error));
        THL_TRY(
            thl_check_range("a table's density", row->density, 0, THL_MAX_SPECTRUM_DENSITY, error));
        THL_REQUIRE(i == 0 || row->frequency > row[-1].frequency, error,
                    "a table's frequencies must increase, but that of row %u does not", i);
    }
    const thl_spectrum spectrum = thl_spectrum_from_weather(weather, 0);
    THL_TRY(thl_check_range("the table's wave height",
                            4 * sqrt(thl_spectrum_get_variance(&spectrum)), 0, MAX_WAVE_HEIGHT,
                            error));
    return check_period("the table's peak period", (float)thl_spectrum_get_peak_period(&spectrum),
                        error);
}

thl_status thl_weather_check(const thl_weather *weather, float depth, thl_error *error) {
    THL_REQUIRE_POINTER(weather, error);
    THL_REQUIRE((uint32_t)weather->spectrum <= THL_SPECTRUM_TABLE, error,
                "spectrum is %u, which is not a thl_spectrum_kind", (uint32_t)weather->spectrum);
    THL_REQUIRE(weather->spectrum != THL_SPECTRUM_TMA || depth > 0, error,
                "the TMA spectrum needs a sea with a depth");
    THL_TRY(thl_check_range("wind_speed", weather->wind_speed, 0, 100, error));
    THL_TRY(check_heading("wind_heading", weather->wind_heading, error));
    THL_TRY(thl_check_range("wave_height", weather->wave_height, 0, MAX_WAVE_HEIGHT, error));
    THL_TRY(check_period("peak_period", weather->peak_period, error));
    THL_REQUIRE(weather->peak_period == 0 || weather->wave_height > 0, error,
                "peak_period is set, but wave_height is not");
    const bool uses_fetch = weather->spectrum <= THL_SPECTRUM_TMA && weather->wave_height == 0 &&
                            weather->wind_speed > 0;
    THL_TRY(thl_check_range("fetch", weather->fetch, uses_fetch ? 1 : 0, 1e9, error));
    THL_TRY(thl_check_range("alignment", weather->alignment, -1, 1, error));
    THL_TRY(thl_check_range("swell.height", weather->swell.height, 0, MAX_WAVE_HEIGHT, error));
    THL_TRY(check_period("swell.period", weather->swell.period, error));
    THL_TRY(check_heading("swell.heading", weather->swell.heading, error));
    return check_table(weather, error);
}

void thl_serialize_weather(thl_weather *weather, thl_serializer *serializer) {
    uint32_t spectrum = (uint32_t)weather->spectrum;
    THL_SERIALIZE(serializer, spectrum);
    weather->spectrum = (thl_spectrum_kind)spectrum;
    THL_SERIALIZE(serializer, weather->wind_speed);
    THL_SERIALIZE(serializer, weather->wind_heading);
    THL_SERIALIZE(serializer, weather->fetch);
    THL_SERIALIZE(serializer, weather->wave_height);
    THL_SERIALIZE(serializer, weather->peak_period);
    THL_SERIALIZE(serializer, weather->alignment);
    THL_SERIALIZE(serializer, weather->swell.height);
    THL_SERIALIZE(serializer, weather->swell.period);
    THL_SERIALIZE(serializer, weather->swell.heading);
    thl_spectrum_table *table = &weather->table;
    table->count =
        thl_serialize_count(serializer, table->count, THL_MAX_SPECTRUM_ROWS, sizeof *table->rows);
    for (uint32_t i = 0; i < table->count; i++) {
        THL_SERIALIZE(serializer, table->rows[i].frequency);
        THL_SERIALIZE(serializer, table->rows[i].density);
    }
}

float thl_get_foam_threshold(const thl_weather *weather) {
    // Short waves are about equally steep in any wind, so a constant threshold would put foam on
    // calm water.
    return THL_MIN(0.56F + 0.016F * weather->wind_speed, 0.86F);
}
