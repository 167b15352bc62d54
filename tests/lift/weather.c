// Weather and tide transitions, as computed by a lift.
#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

SUITE(weather, ON_CPU | ON_GL | ON_ZINK);

static const thl_weather BREEZE = {.wind_speed = 5, .wind_heading = 2, .fetch = 20e3F};

static void change_weather(thl_sea *sea, int64_t tick, thl_weather weather, double seconds) {
    assert_ok(thl_sea_change_weather(sea, tick, &weather, seconds, &last_error));
}

static void assert_same_waves(const thl_wave_texel *a, const thl_wave_texel *b, const thl_sea *sea,
                              int64_t tick) {
    cr_assert_arr_eq(a, b, get_texel_count(sea) * sizeof *a, "tick %lld", (long long)tick);
}

/// Returns the largest change in vertical velocity between frames, in m/s, of hulls near the origin
/// and 10 km away.
static double measure_max_velocity_change(thl_lift *lift, int64_t ticks) {
    constexpr int COUNT = 24;
    constexpr int FRAME_COUNT = 2;
    thl_pose2 *poses = create_random_poses(3, BOAT, 200, COUNT);
    for (int i = 0; i < COUNT; i++) {
        poses[i].x += i % 2 * 10000;
        poses[i].type = (uint16_t)(i % 3 ? BOAT : SHIP);
    }
    const thl_pose3 *frames[3] = {};
    double max_error = 0;
    for (int64_t tick = 0; tick < ticks; tick++) {
        hand_over_at_tick(lift, get_full_hand_over(poses, COUNT), tick);
        for (int frame = 0; frame < FRAME_COUNT; frame++) {
            update_lift(lift, tick, (float)frame / FRAME_COUNT);
            frames[0] = frames[1];
            frames[1] = frames[2];
            frames[2] = read_frame_poses(lift);
            for (int i = 0; frames[0] && i < COUNT; i++) {
                const double second_difference = frames[0][i].position[1] -
                                                 2.0 * frames[1][i].position[1] +
                                                 frames[2][i].position[1];
                max_error = max_abs(max_error, second_difference * FRAME_COUNT * 10);
            }
        }
    }
    return max_error;
}

Test(weather, a_wind_reversal_and_drop_are_continuous_near_and_10_km_from_the_origin) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    thl_sea *sea = create_sea(desc);
    desc.weather.wind_heading += (float)THL_PI;
    change_weather(sea, 0, desc.weather, 30);
    change_weather(sea, 0, BREEZE, 10);
    // The steady-weather bound: water accelerates at under g / 2, concentrated from one keyframe
    // interval into one frame.
    expect_within("change of vertical velocity",
                  measure_max_velocity_change(create_lift(nullptr, sea), 420), 9.81 / 2 * 0.1);
}

Test(weather, the_sea_keeps_its_height_while_the_wind_turns) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    thl_sea *sea = create_sea(desc);
    desc.weather.wind_heading += (float)THL_PI;
    change_weather(sea, 0, desc.weather, 30);
    thl_lift *lift = create_lift(nullptr, sea);
    // Opposing waves make the variance oscillate, so it is averaged over several ticks.
    double sum = 0;
    for (int64_t tick = 120; tick < 200; tick += 10) {
        sum += compute_significant_height(read_waves_at(lift, sea, tick), sea);
    }
    assert_near(sum / 8 / thl_sea_get_info(sea).significant_height, 1, 0.03);
}

Test(weather, before_and_after_a_transition_the_sea_equals_a_steady_one) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    thl_sea *sea = create_sea(desc);
    thl_lift *lift = create_lift(nullptr, sea);
    change_weather(sea, 10, BREEZE, 2);
    const thl_hand_over boats = get_full_hand_over(create_random_poses(1, BOAT, 300, 20), 20);
    const int64_t ticks[2] = {10 + THL_WEATHER_LEAD_KEYFRAMES, 33 + THL_WEATHER_LEAD_KEYFRAMES};
    for (int i = 0; i < 2; i++) {
        thl_lift *steady = create_lift(nullptr, create_sea(desc));
        cr_assert_arr_eq(solve_poses_at(lift, boats, ticks[i]),
                         solve_poses_at(steady, boats, ticks[i]), 20 * sizeof(thl_pose3));
        assert_same_waves(read_waves(lift, sea), read_waves(steady, sea), sea, ticks[i]);
        cr_assert(thl_sea_get_conditions(sea, ticks[i]).settled == (i == 1));
        desc.strongest = desc.weather;
        desc.weather = BREEZE;
    }
}

/// Changes to a different weather every 13 ticks.
static void apply_weather_command(thl_sea *sea, int64_t tick) {
    if (tick % 13 == 0) {
        const thl_weather weather = {
            .wind_speed = (float)(14 + tick % 5), .wind_heading = (float)tick, .fetch = 50e3F};
        change_weather(sea, tick, weather, (double)(tick % 4) * 0.4);
    }
}

Test(weather, seeks_late_joiners_and_merged_hand_overs_see_the_same_sea_and_foam) {
    constexpr int TICK_COUNT = 80;
    thl_sea *sea = create_small_sea();
    thl_lift *stepping = create_lift(nullptr, sea);
    thl_lift *merging = create_lift(nullptr, sea);
    const thl_wave_texel *stepped[TICK_COUNT];
    for (int64_t tick = 0; tick < TICK_COUNT; tick++) {
        apply_weather_command(sea, tick);
        stepped[tick] = read_waves_at(stepping, sea, tick);
        hand_over_at_tick(merging, (thl_hand_over){}, tick);
        if (tick % 29 == 28) {
            update_lift(merging, tick, 1);
            assert_same_waves(read_waves(merging, sea), stepped[tick], sea, tick);
        }
    }
    thl_lift *new_lift = create_lift(nullptr, sea);
    for (int64_t round = 0; round < 30; round++) {
        const int64_t tick = (66 + round * 37) % TICK_COUNT;
        assert_same_waves(read_waves_at(new_lift, sea, tick), stepped[tick], sea, tick);
    }
}

Test(weather, a_change_dated_in_the_past_invalidates_computed_keyframes) {
    thl_sea *sea = create_small_sea();
    thl_lift *lift = create_lift(nullptr, sea);
    const thl_hand_over boat = get_full_hand_over(&(thl_pose2){.type = BOAT}, 1);
    const float before = solve_poses_at(lift, boat, 50)->position[1];
    change_weather(sea, 20, BREEZE, 3);
    thl_lift *new_lift = create_lift(nullptr, sea);
    const float after = solve_poses_at(lift, boat, 50)->position[1];
    cr_assert(after != before && after == solve_poses_at(new_lift, boat, 50)->position[1]);
    assert_same_waves(read_waves(lift, sea), read_waves(new_lift, sea), sea, 50);
}

Test(weather, unlimited_changes_cost_at_most_one_slice_per_tick) {
    thl_sea *sea = create_sea(get_gale_desc(THL_MIN_SEA_SIZE, 1));
    thl_lift *lift = create_lift(nullptr, sea);
    const int64_t ticks = INT64_C(13) * (THL_MAX_WEATHER_CHANGES + 4);
    uint64_t slices = 0;
    for (int64_t tick = 0; tick < ticks; tick++) {
        apply_weather_command(sea, tick);
        step_lift_to(lift, (thl_hand_over){}, tick);
        const uint64_t slice_count = thl_lift_get_counters(lift).weather_slices;
        cr_assert(slice_count - slices <= 1, "tick %lld", (long long)tick);
        slices = slice_count;
    }
    cr_assert(slices >= UINT64_C(8) * THL_MAX_WEATHER_CHANGES);
    assert_same_waves(read_waves(lift, sea),
                      read_waves_at(create_lift(nullptr, sea), sea, ticks - 1), sea, ticks);
}

Test(weather, the_tide_raises_hulls_linearly_up_to_high_water_and_floods_no_dry_tile) {
    thl_ground_desc ground_desc = thl_ground_defaults();
    ground_desc.sea_level = 10;
    ground_desc.high_water_margin = 3;
    thl_ground *ground = assert_created(thl_ground_create(&ground_desc, &last_error));
    set_plane(ground, get_chunk_samples(0, 0), (plane){.height = 11});
    set_plane(ground, get_chunk_samples(2, 0), (plane){.height = 13.25});
    thl_sea_desc sea_desc = get_gale_desc(THL_MIN_SEA_SIZE, 1);
    sea_desc.weather.wind_speed = 0;
    thl_sea *sea = create_sea(sea_desc);
    thl_lift *lift = create_lift(ground, sea);
    const thl_pose2 poses[] = {{.x = -500, .type = BUOY},
                               {.x = 64, .z = 64, .type = BUOY},
                               {.x = 320, .z = 64, .type = BUOY},
                               {.x = -500, .type = TRUCK}};
    assert_ok(thl_sea_change_tide(sea, 0, 4, 2, &last_error));
    for (int64_t tick = 1; tick <= 40; tick++) {
        if (tick == 25) {
            assert_ok(thl_sea_change_tide(sea, tick, -2, 1.2, &last_error));
        }
        hand_over_at_tick(lift, get_full_hand_over(poses, 4), tick);
        update_lift(lift, tick, 0.5F);
        const double time = (double)tick - 0.5;
        const double level = 10 + fmax(fmin(fmin(time / 5, 3), 4 - (time - 25) / 2), -2);
        const thl_pose3 *frame = read_frame_poses(lift);
        assert_near(thl_lift_get_water_bounds(lift).level, level, 1e-4);
        assert_near(frame[0].position[1], level, 1e-4);
        assert_near(frame[1].position[1], fmax(level, 11), 1e-4);
        assert_near(frame[2].position[1], 13.25, 1e-4);
        assert_near(frame[3].position[1], 10 - THL_OPEN_SEA_DEPTH, 1e-4);
    }
    thl_ground_destroy(ground);
}

Test(weather, points_and_rays_find_the_water_in_a_storm_at_low_tide) {
    constexpr int COUNT = 200;
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    desc.strongest = desc.weather;
    desc.weather = BREEZE;
    thl_sea *sea = create_sea(desc);
    change_weather(sea, 0, desc.strongest, 1);
    assert_ok(thl_sea_change_tide(sea, 0, -9, 1, &last_error));
    thl_lift *lift = create_lift(nullptr, sea);
    thl_lift *steady = create_lift(nullptr, create_small_sea());
    step_lift_to(lift, (thl_hand_over){}, 30);
    step_lift_to(steady, (thl_hand_over){}, 30);
    const thl_point *points = create_random_points(1, 400, COUNT);
    thl_ray rays[COUNT];
    for (int i = 0; i < COUNT; i++) {
        rays[i] = (thl_ray){points[i].x, points[i].z, 20, {0, -1, 0}, .length = 50};
    }
    const thl_point_answer *expected = query_points(steady, points, COUNT, THL_ASK_WATER_HEIGHT);
    const thl_point_answer *actual = query_points(lift, points, COUNT, THL_ASK_WATER_HEIGHT);
    const thl_hit *hits = cast_rays(lift, rays, COUNT);
    for (int i = 0; i < COUNT; i++) {
        assert_near(actual[i].water_height, expected[i].water_height - 9, 1e-4);
        assert_near(hits[i].position[1], expected[i].water_height - 9, 1e-3);
    }
}

/// Returns the sum of each cascade's maximum displacement, as a fraction of the reported bound.
static double measure_bound_fraction(thl_lift *lift, const thl_sea *sea, int64_t tick) {
    const thl_wave_texel *texel = read_waves_at(lift, sea, tick);
    const thl_sea_info info = thl_sea_get_info(sea);
    double vertical = 0;
    double horizontal = 0;
    for (uint32_t cascade = 0; cascade < info.cascade_count; cascade++) {
        double max_vertical = 0;
        double max_horizontal = 0;
        for (uint32_t i = 0; i < info.size * info.size; i++, texel++) {
            max_vertical = max_abs(max_vertical, texel->displacement[1]);
            max_horizontal =
                max_abs(max_horizontal, hypotf(texel->displacement[0], texel->displacement[2]));
        }
        vertical += max_vertical;
        horizontal += max_horizontal;
    }
    const thl_water_bounds bounds = thl_lift_get_water_bounds(lift);
    return max_abs(vertical / bounds.vertical, horizontal / bounds.sideways);
}

Test(weather, water_bounds_are_conservative_and_tight_for_a_narrow_spectrum) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    desc.strongest = desc.weather;
    desc.weather = BREEZE;
    desc.choppiness = 2;
    thl_sea *growing = create_sea(desc);
    change_weather(growing, 0, desc.strongest, 3);

    // A narrow spectrum that excites only the lowest modes of a short cascade.
    desc = get_gale_desc(THL_MIN_SEA_SIZE, 1);
    desc.cascade_lengths[0] = 100;
    desc.weather = (thl_weather){
        .spectrum = THL_SPECTRUM_TABLE, .alignment = 1, .table = {2, {{0.12F, 10}, {0.13F, 10}}}};
    const thl_sea *seas[2] = {growing, create_sea(desc)};
    for (int i = 0; i < 2; i++) {
        thl_lift *lift = create_lift(nullptr, seas[i]);
        double fraction = 0;
        for (int64_t tick = 0; tick < 60; tick += 3) {
            fraction = max_abs(fraction, measure_bound_fraction(lift, seas[i], tick));
        }
        expect_within("displacement over its bound", fraction, 1);
        cr_assert(i == 0 || fraction > 0.9, "%g", fraction);
    }
}
