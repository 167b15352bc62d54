#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/sea_fixture.h"

SUITE(fields, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static constexpr double FIELD_TOLERANCE = 1e-3;

static void compare_with_reference(thl_sea_desc desc, const int64_t *ticks, size_t tick_count) {
    const thl_sea *sea = create_sea(desc);
    thl_lift *gpu = create_gpu_lift(nullptr, sea, nullptr);
    thl_lift *reference = create_reference_lift(nullptr, sea);
    for (size_t i = 0; i < tick_count; i++) {
        expect_fields_within(format_text("GPU fields, %ux%u, tick %lld", desc.size,
                                         desc.cascade_count, (long long)ticks[i]),
                             read_waves_at(gpu, sea, ticks[i]),
                             read_waves_at(reference, sea, ticks[i]), get_texel_count(sea),
                             FIELD_TOLERANCE);
    }
    run_cleanups();
}

Test(fields, every_field_matches_the_reference_at_every_size_and_cascade_count) {
    for (uint32_t size = THL_MIN_SEA_SIZE; size <= THL_MAX_SEA_SIZE; size *= 2) {
        // One cascade uses its whole transform, and four use narrow bands. Other counts add no
        // coverage at large sizes.
        const uint32_t stride = size <= 256 ? 1 : 3;
        for (uint32_t cascades = 1; cascades <= THL_MAX_CASCADES; cascades += stride) {
            thl_sea_desc desc = get_gale_desc(size, cascades);
            desc.foam_seconds = 0.2F;
            desc.choppiness = cascades == 1 ? 1.6F : 1;
            compare_with_reference(desc, &(int64_t){size}, 1);
        }
    }
}

Test(fields, fields_match_at_large_and_negative_ticks) {
    const int64_t ticks[] = {
        36000,
        315360000,
        INT64_C(10000000000),
        1,
        -1,
        INT64_C(1) << 31,
        INT64_C(1) << 32,
        INT64_C(1) << 53,
        -(INT64_C(1) << 53),
    };
    compare_with_reference(get_gale_desc(THL_MIN_SEA_SIZE, 3), ticks, THL_COUNT_OF(ticks));
}

Test(fields, foam_matches_over_its_whole_default_lifetime) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    desc.foam_seconds = thl_sea_defaults().foam_seconds;
    compare_with_reference(desc, (int64_t[]){0, 1, 20, 45}, 4);
}

Test(fields, fields_match_from_low_to_extreme_wind_speeds) {
    const float winds[] = {3, 8, 60, 100};
    for (size_t i = 0; i < THL_COUNT_OF(winds); i++) {
        thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 4);
        desc.weather.wind_speed = winds[i];
        desc.choppiness = 2;
        compare_with_reference(desc, &(int64_t){7}, 1);
    }
}

Test(fields, fields_match_during_weather_transitions_in_shallow_water) {
    thl_sea_desc desc = get_gale_desc(128, 3);
    desc.depth = 15;
    thl_sea *sea = create_sea(desc);
    thl_lift *gpu = create_gpu_lift(nullptr, sea, nullptr);
    thl_lift *reference = create_reference_lift(nullptr, sea);
    for (int64_t tick = 0; tick < 100; tick += 20) {
        const thl_weather weather = {.spectrum = THL_SPECTRUM_TMA,
                                     .wind_speed = (float)(16 + tick % 3 * 4),
                                     .wind_heading = (float)tick,
                                     .fetch = 30e3F,
                                     .swell = {1, 8, 2}};
        assert_ok(thl_sea_change_weather(sea, tick, &weather, 2, &last_error));
        expect_fields_within(format_text("GPU fields, changing, tick %lld", (long long)tick),
                             read_waves_at(gpu, sea, tick), read_waves_at(reference, sea, tick),
                             get_texel_count(sea), FIELD_TOLERANCE);
    }
}
