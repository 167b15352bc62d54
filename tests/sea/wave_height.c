#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sea_fixture.h"

SUITE(wave_height, ON_CPU);

static constexpr double HEIGHT_TOLERANCE = 0.03;

typedef struct published_sea {
    float wind_speed, fetch;
    double significant_height, peak_period; ///< The period is 0 if none is published.
} published_sea;

static const published_sea PUBLISHED_SEAS[] = {
    // JONSWAP, with a peak enhancement of 3.3.
    {15, 100e3F, 3.0638, 7.1341},
    {10, 10e3F, 0.5936, 2.8928},
    // An unlimited fetch gives the Pierson-Moskowitz height, which is proportional to the wind
    // speed squared.
    {10, 1e9F, 2.1330, 0},
    {20, 1e9F, 8.5319, 0},
    {5, 1000e3F, 2.1330 / 4, 0},
    {2.5F, 1e9F, 2.1330 / 16, 0},
};

static thl_sea *create_published_sea(const published_sea *published, uint32_t size, uint64_t seed) {
    thl_sea_desc desc = thl_sea_defaults();
    desc.size = size;
    desc.seed = seed;
    desc.foam_seconds = 0;
    desc.weather = (thl_weather){.wind_speed = published->wind_speed,
                                 .wind_heading = (float)seed,
                                 .fetch = published->fetch};
    return create_sea(desc);
}

static double measure_significant_height(const thl_sea *sea, int64_t tick) {
    return compute_significant_height(read_waves_at(create_reference_lift(nullptr, sea), sea, tick),
                                      sea);
}

Test(wave_height, the_sea_reports_the_published_height_and_period) {
    for (size_t i = 0; i < THL_COUNT_OF(PUBLISHED_SEAS); i++) {
        const thl_sea_info info =
            thl_sea_get_info(create_published_sea(&PUBLISHED_SEAS[i], 256, 1));
        assert_near(info.significant_height / PUBLISHED_SEAS[i].significant_height, 1,
                    HEIGHT_TOLERANCE);
        if (PUBLISHED_SEAS[i].peak_period > 0) {
            assert_near(info.peak_period, PUBLISHED_SEAS[i].peak_period, 1e-3);
        }
    }
}

Test(wave_height, texels_have_the_published_height_at_every_size_and_seed) {
    for (uint32_t size = THL_MIN_SEA_SIZE; size <= THL_MAX_SEA_SIZE; size *= 2) {
        const uint32_t sea_count = THL_MAX(200 / (size / 64 * size / 64), 2);
        double max_error = 0;
        for (uint32_t seed = 0; seed < sea_count; seed++) {
            const published_sea *published = &PUBLISHED_SEAS[seed % THL_COUNT_OF(PUBLISHED_SEAS)];
            const double height =
                measure_significant_height(create_published_sea(published, size, seed), seed);
            max_error = max_abs(max_error, height / published->significant_height - 1);
            run_cleanups();
        }
        expect_within(format_text("Hs from texels, size %u", size), max_error, HEIGHT_TOLERANCE);
    }
}

Test(wave_height, samples_of_the_surface_have_the_published_height) {
    constexpr int BUOY_COUNT = 40000;
    double max_error = 0;
    for (uint32_t seed = 0; seed < 2 * THL_COUNT_OF(PUBLISHED_SEAS); seed++) {
        const published_sea *published = &PUBLISHED_SEAS[seed % THL_COUNT_OF(PUBLISHED_SEAS)];
        thl_lift *lift =
            create_reference_lift(nullptr, create_published_sea(published, seed ? 256 : 512, seed));
        const thl_pose3 *buoys = solve_poses_at(
            lift,
            get_full_hand_over(create_random_poses(seed, BUOY, 20000, BUOY_COUNT), BUOY_COUNT), 9);
        double sum = 0;
        double sum_of_squares = 0;
        for (int i = 0; i < BUOY_COUNT; i++) {
            sum += buoys[i].position[1];
            sum_of_squares += (double)buoys[i].position[1] * buoys[i].position[1];
        }
        const double height = 4 * sqrt(sum_of_squares / BUOY_COUNT - pow(sum / BUOY_COUNT, 2));
        max_error = max_abs(max_error, height / published->significant_height - 1);
        run_cleanups();
    }
    expect_within("Hs from samples", max_error, HEIGHT_TOLERANCE);
}

Test(wave_height, every_size_has_the_same_long_waves) {
    const uint32_t coarse_size = THL_MIN_SEA_SIZE;
    const thl_sea *coarse_sea = create_published_sea(&PUBLISHED_SEAS[0], coarse_size, 5);
    const thl_wave_texel *expected =
        read_waves_at(create_reference_lift(nullptr, coarse_sea), coarse_sea, 40);
    for (uint32_t size = 2 * coarse_size; size <= THL_MAX_SEA_SIZE; size *= 2) {
        thl_lift *lift =
            create_reference_lift(nullptr, create_published_sea(&PUBLISHED_SEAS[0], size, 5));
        thl_wave_texel *texels = allocate_scratch((size_t)size * size, sizeof *texels);
        step_lift_to(lift, (thl_hand_over){}, 40);
        assert_ok(thl_lift_read_waves(lift, 0, false, texels, &last_error));
        for (size_t i = 0; i < (size_t)coarse_size * coarse_size; i++) {
            const size_t fine_index =
                (i / coarse_size * size + i % coarse_size) * (size / coarse_size);
            assert_near(texels[fine_index].displacement[1], expected[i].displacement[1], 1e-4);
        }
    }
}

Test(wave_height, different_seeds_give_uncorrelated_waves) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 1);
    const thl_sea *first = create_sea(desc);
    desc.seed++;
    const thl_sea *second = create_sea(desc);
    const thl_wave_texel *a = read_waves_at(create_reference_lift(nullptr, first), first, 0);
    const thl_wave_texel *b = read_waves_at(create_reference_lift(nullptr, second), second, 0);
    double product = 0;
    double square = 0;
    for (size_t i = 0; i < get_texel_count(first); i++) {
        product += (double)a[i].displacement[1] * b[i].displacement[1];
        square += (double)a[i].displacement[1] * a[i].displacement[1];
    }
    assert_near(product / square, 0, 0.3);
}

Test(wave_height, waves_are_finite_and_grow_with_wind_speed) {
    double previous = 0;
    for (int step = 0; step < 160; step++) {
        thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
        desc.weather.wind_speed = step <= 100 ? (float)step / 100 : (float)(step - 99);
        desc.foam_seconds = 0;
        const thl_sea *sea = create_sea(desc);
        const float *values =
            (const float *)read_waves_at(create_reference_lift(nullptr, sea), sea, 3);
        double max_value = 0;
        for (size_t i = 0; i < get_texel_count(sea) * WAVE_FIELD_COUNT; i++) {
            max_value = max_abs(max_value, values[i]);
        }
        const double height = thl_sea_get_info(sea).significant_height;
        cr_assert(step == 0 ? max_value == 0 : isfinite(max_value), "step %d", step);
        cr_assert(height >= previous, "step %d", step);
        previous = height;
        run_cleanups();
    }
}
