#include "tests/support/assertions.h"
#include "tests/support/sea_fixture.h"

SUITE(bad_input, ON_CPU);

/// Sets `field` of a valid descriptor to `value`, and asserts an error message that contains
/// `cause`.
#define ASSERT_SEA_REJECTED(field, value, cause)                                                   \
    do {                                                                                           \
        thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 2);                                    \
        desc.field = (value);                                                                      \
        assert_create_fails(thl_sea_create(&desc, &last_error), THL_ERROR_ARGUMENT, cause);        \
    } while (0)

Test(bad_input, a_size_must_be_a_power_of_two_in_range) {
    const uint32_t sizes[] = {0, 32, 100, 255, 2048, 1U << 31};
    for (size_t i = 0; i < THL_COUNT_OF(sizes); i++) {
        ASSERT_SEA_REJECTED(size, sizes[i], "power of two");
    }
}

Test(bad_input, a_non_finite_or_out_of_range_value_is_rejected_with_the_field_name) {
    const float values[] = {NAN, INFINITY, -INFINITY, -1e7F, 1e12F};
    for (size_t i = 0; i < THL_COUNT_OF(values); i++) {
        ASSERT_SEA_REJECTED(choppiness, values[i], "choppiness");
        ASSERT_SEA_REJECTED(foam_seconds, values[i], "foam_seconds");
        ASSERT_SEA_REJECTED(tick_seconds, values[i], "tick_seconds");
        ASSERT_SEA_REJECTED(cascade_lengths[0], values[i], "cascade_lengths");
        ASSERT_SEA_REJECTED(weather.wind_speed, values[i], "wind_speed");
        ASSERT_SEA_REJECTED(weather.wind_heading, values[i], "wind_heading");
        ASSERT_SEA_REJECTED(weather.fetch, values[i], "fetch");
        ASSERT_SEA_REJECTED(depth, values[i], "depth");
        ASSERT_SEA_REJECTED(weather.wave_height, values[i], "wave_height");
        ASSERT_SEA_REJECTED(weather.peak_period, values[i], "peak_period");
        ASSERT_SEA_REJECTED(weather.alignment, values[i], "alignment");
        ASSERT_SEA_REJECTED(weather.swell.height, values[i], "swell.height");
        ASSERT_SEA_REJECTED(weather.swell.period, values[i], "swell.period");
        ASSERT_SEA_REJECTED(weather.swell.heading, values[i], "swell.heading");
        ASSERT_SEA_REJECTED(strongest.wind_speed, values[i], "strongest");
    }
}

static thl_weather get_table_weather(thl_spectrum_row second_row) {
    return (thl_weather){.spectrum = THL_SPECTRUM_TABLE, .table = {2, {{0.1F, 1}, second_row}}};
}

Test(bad_input, inconsistent_weather_is_rejected_with_the_cause) {
    ASSERT_SEA_REJECTED(weather.spectrum, (thl_spectrum_kind)9, "thl_spectrum_kind");
    ASSERT_SEA_REJECTED(weather.spectrum, THL_SPECTRUM_TMA, "depth");
    ASSERT_SEA_REJECTED(weather.spectrum, THL_SPECTRUM_TABLE, "table.count");
    ASSERT_SEA_REJECTED(weather.table.count, 2, "THL_SPECTRUM_TABLE");
    ASSERT_SEA_REJECTED(weather.peak_period, 8, "wave_height");
    ASSERT_SEA_REJECTED(weather, get_table_weather((thl_spectrum_row){0.1F, 1}), "increase");
    ASSERT_SEA_REJECTED(weather, get_table_weather((thl_spectrum_row){0.2F, NAN}), "density");
    ASSERT_SEA_REJECTED(weather, get_table_weather((thl_spectrum_row){0.2F, 9e4F}), "wave height");
}

Test(bad_input, bad_counts_and_lengths_are_rejected_with_the_field_name) {
    ASSERT_SEA_REJECTED(cascade_count, 0, "cascade_count");
    ASSERT_SEA_REJECTED(cascade_count, THL_MAX_CASCADES + 1, "cascade_count");
    ASSERT_SEA_REJECTED(keyframe_ticks, 11, "keyframe_ticks");
    thl_sea_desc close_lengths = get_gale_desc(THL_MIN_SEA_SIZE, 2);
    close_lengths.cascade_lengths[0] = 100;
    close_lengths.cascade_lengths[1] = 51;
    assert_create_fails(thl_sea_create(&close_lengths, &last_error), THL_ERROR_ARGUMENT, "half");
    assert_create_fails(thl_sea_create(nullptr, &last_error), THL_ERROR_ARGUMENT, "desc");
}
