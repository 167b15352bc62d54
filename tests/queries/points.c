#include "sim/sea/sea.h"
#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

SUITE(points, ON_CPU | ON_GL | ON_ZINK);

static constexpr int POINT_COUNT = 5000;

Test(points, queries_find_the_height_of_horizontally_displaced_water) {
    // Beaufort 2, 6, 9 at its probable height of 7 m, and a steep sea at Beaufort 9's highest wind
    // speed.
    const float weathers[][2] = {{2.5F, 100e3F}, {12.3F, 150e3F}, {22.6F, 240e3F}, {24.4F, 100e3F}};
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-64, -64, 129, 129}, (plane){.height = -THL_OPEN_SEA_DEPTH});
    for (size_t i = 0; i < THL_COUNT_OF(weathers); i++) {
        const thl_sea *sea = create_wind_sea(weathers[i][0], weathers[i][1]);
        thl_lift *lift = create_lift(ground, sea);
        const thl_wave_texel *texels = read_waves_at(lift, sea, 77);
        thl_point *points = create_random_points(i, 700, POINT_COUNT);
        double *errors = allocate_scratch(POINT_COUNT, sizeof *errors);
        for (int n = 0; n < POINT_COUNT; n++) {
            double displacement[3];
            sample_displacement(sea, texels, points[n].x, points[n].z, displacement);
            points[n] = (thl_point){points[n].x + displacement[0], points[n].z + displacement[2]};
            errors[n] = displacement[1];
        }
        const thl_point_answer *answers =
            query_points(lift, points, POINT_COUNT, THL_ASK_WATER_HEIGHT);
        for (int n = 0; n < POINT_COUNT; n++) {
            errors[n] = fabs(errors[n] - answers[n].water_height);
        }
        expect_within(format_text("displaced surface, p99, wind %g", (double)weathers[i][0]),
                      compute_percentile(errors, POINT_COUNT, 0.99), 0.005);
    }
}

Test(points, a_single_wave_has_the_normal_and_the_orbit_of_a_trochoid) {
    thl_sea_desc desc = get_gale_desc(256, 1);
    desc.foam_seconds = 0;
    thl_sea *sea = create_sea(desc);
    double k[2];
    const double wave_number = isolate_highest_wave(sea, k);
    const double amplitude = 1.5;
    const double speed = amplitude * sqrt(9.81 * wave_number);
    thl_lift *lift = create_lift(nullptr, sea);
    hand_over_at_tick(lift, (thl_hand_over){}, 12);
    update_lift(lift, 12, 0.5F);
    const thl_point_answer *answers =
        query_points(lift, create_random_points(1, 300, POINT_COUNT), POINT_COUNT, THL_ASK_ALL);
    double max_orbit_error = 0;
    double max_normal_error = 0;
    for (int n = 0; n < POINT_COUNT; n++) {
        // Water moves in a circle: forward at the crest, and upward on the leading face.
        const thl_point_answer *answer = &answers[n];
        const double cosine = answer->water_height / amplitude;
        const double sine = answer->water_velocity[1] / speed;
        const double ahead = speed * cosine / wave_number;
        const float velocity[3] = {(float)(ahead * k[0]), answer->water_velocity[1],
                                   (float)(ahead * k[1])};
        max_orbit_error = max_abs(max_orbit_error, hypot(sine, cosine) - 1);
        max_orbit_error =
            max_abs(max_orbit_error, get_distance_3d(answer->water_velocity, velocity) / speed);
        const double up = 1 - amplitude * wave_number * cosine;
        const double norm = hypot(up, amplitude * wave_number * sine);
        const float normal[3] = {(float)(amplitude * k[0] * sine / norm), (float)(up / norm),
                                 (float)(amplitude * k[1] * sine / norm)};
        max_normal_error = max_abs(max_normal_error, get_distance_3d(answer->water_normal, normal));
    }
    expect_within("orbit, relative", max_orbit_error, 0.02);
    expect_within("normal, radians", max_normal_error, 0.003);
}

Test(points, solid_heights_and_flags_match_the_ground_on_both_levels) {
    const thl_ground *ground = create_harbour(0, 0);
    thl_lift *lift = create_lift(ground, nullptr);
    step_lift_to(lift, (thl_hand_over){}, 0);
    const thl_point *points = create_random_points(1, 1.2 * HARBOUR_HALF_SIZE, POINT_COUNT);
    const thl_point_answer *answers = query_points(lift, points, POINT_COUNT, THL_ASK_ALL);
    int under_bridge = 0;
    for (int n = 0; n < POINT_COUNT; n++) {
        thl_ground_sample sample;
        for (thl_level level = THL_LEVEL_GROUND; level <= THL_LEVEL_DECK; level++) {
            assert_ok(thl_ground_sample_at(ground, points[n], level, &sample, &last_error));
            assert_near(answers[n].solid_height[level], sample.height, 1e-4);
        }
        cr_assert(answers[n].flags ==
                  ((sample.wet ? THL_POINT_WET : 0U) | (sample.on_deck ? THL_POINT_HAS_DECK : 0U)));
        cr_assert(answers[n].water_height == 0);
        assert_near(answers[n].water_normal[1], 1, 1e-6);
        under_bridge += answers[n].solid_height[1] > answers[n].solid_height[0];
    }
    cr_assert(under_bridge > 10);
}

Test(points, water_heights_match_frame_poses_even_in_shallow_water) {
    thl_lift *lift = create_lift(create_harbour(0, 0), create_small_sea());
    const thl_point *points = create_random_points(1, HARBOUR_HALF_SIZE, POINT_COUNT);
    thl_pose2 *buoys = allocate_scratch(POINT_COUNT, sizeof *buoys);
    for (int n = 0; n < POINT_COUNT; n++) {
        buoys[n] = (thl_pose2){.x = points[n].x, .z = points[n].z, .type = BUOY};
    }
    hand_over_at_tick(lift, get_full_hand_over(buoys, POINT_COUNT), 5);
    update_lift(lift, 5, 0.3F);
    const thl_pose3 *floating = read_frame_poses(lift);
    const thl_point_answer *answers = query_points(lift, points, POINT_COUNT, THL_ASK_ALL);
    double *errors = allocate_scratch(POINT_COUNT, sizeof *errors);
    size_t floating_count = 0;
    for (int n = 0; n < POINT_COUNT; n++) {
        if (floating[n].flags & THL_POSE_AFLOAT) {
            errors[floating_count++] = fabsf(floating[n].position[1] - answers[n].water_height);
        }
    }
    cr_assert(floating_count > POINT_COUNT / 3);
    expect_within("buoys against queries, p99", compute_percentile(errors, floating_count, 0.99),
                  0.001);
}

Test(points, unrequested_fields_are_zero_and_affect_no_other) {
    thl_lift *lift = create_lift(create_harbour(0, 0), create_small_sea());
    step_lift_to(lift, (thl_hand_over){}, 3);
    const thl_point point = {90, -20};
    const thl_point_answer complete = *query_points(lift, &point, 1, THL_ASK_ALL);
    const float zero[3] = {};
    for (uint32_t asks = 1; asks < THL_ASK_ALL; asks++) {
        const thl_point_answer *partial = query_points(lift, &point, 1, asks);
        assert_near(partial->water_height, asks & THL_ASK_WATER_HEIGHT ? complete.water_height : 0,
                    1e-5);
        assert_near(partial->solid_height[1],
                    asks & THL_ASK_SOLID_HEIGHT ? complete.solid_height[1] : 0, 1e-5);
        assert_near(get_distance_3d(partial->water_normal,
                                    asks & THL_ASK_WATER_NORMAL ? complete.water_normal : zero),
                    0, 1e-5);
        assert_near(get_distance_3d(partial->water_velocity,
                                    asks & THL_ASK_WATER_VELOCITY ? complete.water_velocity : zero),
                    0, 1e-5);
    }
}

static thl_answers query_harbour_at(const thl_sea *sea, int32_t column, int32_t row) {
    const thl_point centre = {2.0 * column, 2.0 * row};
    thl_lift *lift = create_lift(create_harbour(column, row), sea);
    assert_ok(thl_lift_set_origin(lift, centre, &last_error));
    hand_over_at_tick(lift, (thl_hand_over){}, 9);
    update_lift(lift, 9, 0.3F);
    // Avoids the harbour's border, where the chunk boundaries differ between the two locations.
    thl_point *points = create_random_points(1, 100, POINT_COUNT);
    thl_ray *rays = create_random_rays(1, 40, POINT_COUNT);
    for (int n = 0; n < POINT_COUNT; n++) {
        points[n] = (thl_point){points[n].x + centre.x, points[n].z + centre.z};
        rays[n].x += centre.x;
        rays[n].z += centre.z;
    }
    assert_ok(thl_lift_query(
        lift, &(thl_request){points, POINT_COUNT, THL_ASK_ALL, rays, POINT_COUNT, 0}, &last_error));
    const thl_answers answers = wait_for_answers(lift);
    cr_assert(answers.origin.x == centre.x && answers.origin.z == centre.z);
    return answers;
}

Test(points, a_scene_moved_100_km_by_whole_periods_gives_the_same_answers_and_hits) {
    const thl_sea *sea = create_repeating_sea();
    const thl_answers near = query_harbour_at(sea, 0, 0);
    const thl_answers far = query_harbour_at(sea, 50250, -49750);
    double max_error = 0;
    for (int n = 0; n < POINT_COUNT; n++) {
        cr_assert(near.points[n].flags == far.points[n].flags &&
                  near.hits[n].kind == far.hits[n].kind);
        max_error = max_abs(max_error, near.points[n].water_height - far.points[n].water_height);
        max_error =
            max_abs(max_error, near.points[n].solid_height[1] - far.points[n].solid_height[1]);
        max_error =
            max_abs(max_error, get_distance_3d(near.hits[n].position, far.hits[n].position));
    }
    expect_within("100 km out", max_error, 1e-4);
}

Test(points, a_tide_raises_the_water_for_points_and_rays) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    desc.weather.wind_speed = 0;
    thl_sea *sea = create_sea(desc);
    assert_ok(thl_sea_change_tide(sea, 0, 3, 1, &last_error));
    thl_lift *lift = create_lift(nullptr, sea);
    step_lift_to(lift, (thl_hand_over){}, 100);
    assert_near(query_points(lift, &(thl_point){5, 5}, 1, THL_ASK_ALL)->water_height, 3, 1e-5);
    assert_near(cast_rays(lift, create_random_rays(1, 9, 1), 1)->position[1], 3, 1e-4);
}
