// The water surface that hulls float on, measured with buoys.
#include "sim/sea/sea.h"
#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

SUITE(water, ON_CPU | ON_GL | ON_ZINK);

static constexpr int BUOY_COUNT = 10000;

Test(water, buoys_find_the_height_of_horizontally_displaced_water) {
    // Beaufort 2, 6, 9 at its probable height of 7 m, and a steep sea at Beaufort 9's highest wind
    // speed.
    const float weathers[][2] = {{2.5F, 100e3F}, {12.3F, 150e3F}, {22.6F, 240e3F}, {24.4F, 100e3F}};
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-64, -64, 129, 129}, (plane){.height = -THL_OPEN_SEA_DEPTH});
    for (size_t i = 0; i < THL_COUNT_OF(weathers); i++) {
        const thl_sea *sea = create_wind_sea(weathers[i][0], weathers[i][1]);
        thl_lift *lift = create_lift(ground, sea);
        const thl_wave_texel *texels = read_waves_at(lift, sea, 77);
        thl_pose2 *buoys = create_random_poses(i, BUOY, 700, BUOY_COUNT);
        double *errors = allocate_scratch(BUOY_COUNT, sizeof *errors);
        for (int buoy = 0; buoy < BUOY_COUNT; buoy++) {
            // Every tenth starts on a chunk, tile and patch boundary.
            buoys[buoy].x *= buoy % 10 != 0;
            double displacement[3];
            sample_displacement(sea, texels, buoys[buoy].x, buoys[buoy].z, displacement);
            buoys[buoy].x += displacement[0];
            buoys[buoy].z += displacement[2];
            errors[buoy] = displacement[1];
        }
        const thl_pose3 *solved = solve_poses_at(lift, get_full_hand_over(buoys, BUOY_COUNT), 77);
        for (int buoy = 0; buoy < BUOY_COUNT; buoy++) {
            errors[buoy] = fabs(errors[buoy] - solved[buoy].position[1]);
        }
        expect_within(format_text("displaced surface, p99, wind %g, Hs %.2f",
                                  (double)weathers[i][0], thl_sea_get_info(sea).significant_height),
                      compute_percentile(errors, BUOY_COUNT, 0.99), 0.005);
    }
}

Test(water, interpolation_between_keyframes_is_close_to_the_exact_surface) {
    // A fully developed and a fetch-limited sea of 1 m, and a large sea.
    const float weathers[][2] = {{6.9F, 1e6F}, {20, 9e3F}, {15, 100e3F}};
    const thl_hand_over buoys =
        get_full_hand_over(create_random_poses(1, BUOY, 1000, BUOY_COUNT), BUOY_COUNT);
    for (size_t i = 0; i < THL_COUNT_OF(weathers); i++) {
        thl_sea *sea = create_wind_sea(weathers[i][0], weathers[i][1]);
        thl_lift *interpolating = create_lift(nullptr, sea);
        hand_over_at_tick(interpolating, buoys, 21);
        update_lift(interpolating, 21, 0.5F);
        const thl_pose3 *interpolated = read_frame_poses(interpolating);

        // With twice the keyframe rate, the same waves have a keyframe at exactly that time.
        for (uint32_t mode = 0; mode < sea->mode_count; mode++) {
            sea->modes[mode].phase_step /= 2;
        }
        const thl_pose3 *exact = solve_poses_at(create_reference_lift(nullptr, sea), buoys, 41);
        double sum_of_squares = 0;
        for (int buoy = 0; buoy < BUOY_COUNT; buoy++) {
            sum_of_squares +=
                pow((double)interpolated[buoy].position[1] - exact[buoy].position[1], 2);
        }
        const double height = thl_sea_get_info(sea).significant_height;
        expect_within(format_text("blend, RMS over Hs, Hs %.2f", height),
                      sqrt(sum_of_squares / BUOY_COUNT) / height, 0.005);
    }
}

Test(water, a_single_wave_travels_downwind_with_crests_narrower_than_its_troughs) {
    constexpr int COUNT = 512;
    for (int quarter = 0; quarter < 4; quarter++) {
        thl_sea_desc desc = get_gale_desc(256, 1);
        const double heading = quarter * THL_PI / 2;
        desc.weather.wind_heading = (float)heading;
        desc.foam_seconds = 0;
        thl_sea *sea = create_sea(desc);
        const double k = isolate_highest_wave(sea, (double[2]){0});
        thl_lift *lift = create_lift(nullptr, sea);

        // Buoys cover one wavelength, and move at the phase speed of a deep-water wave.
        const thl_pose3 *solved[2];
        for (int64_t second = 0; second < 2; second++) {
            thl_pose2 buoys[COUNT];
            for (int i = 0; i < COUNT; i++) {
                const double along = 2 * THL_PI / k * i / COUNT + (double)second * sqrt(9.81 / k);
                buoys[i] =
                    (thl_pose2){.x = along * sin(heading), .z = along * cos(heading), .type = BUOY};
            }
            solved[second] = solve_poses_at(lift, get_full_hand_over(buoys, COUNT), 10 * second);
        }
        int above_rest = 0;
        for (int i = 0; i < COUNT; i++) {
            assert_near(solved[1][i].position[1], solved[0][i].position[1], 0.03);
            above_rest += solved[0][i].position[1] > 0;
        }
        // A trochoid's crest is narrower than half a wavelength by twice its amplitude.
        assert_near((double)above_rest / COUNT, 0.5 - 1.5 * k / THL_PI, 0.01);
    }
}

Test(water, with_no_wind_every_hull_lies_level) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    desc.weather.wind_speed = 0;
    const thl_pose2 *boats = create_random_poses(1, BOAT, 500, 100);
    const thl_pose3 *solved =
        solve_poses_at(create_lift(nullptr, create_sea(desc)), get_full_hand_over(boats, 100), 5);
    pose_error error = {};
    for (int i = 0; i < 100; i++) {
        const thl_pose3 expected =
            compute_pose_on_plane(&boats[i], (plane){.height = -TEST_TYPES[BOAT].draft});
        accumulate_pose_error(&error, &solved[i], &expected);
    }
    expect_pose_error_within("flat sea", error, SOLID_TOLERANCE);
}

Test(water, a_ship_ignores_ripples_that_move_a_buoy) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    desc.weather.wind_speed = 2;
    const thl_pose2 poses[] = {{.type = SHIP}, {.type = BUOY}};
    const thl_pose3 *solved =
        solve_poses_at(create_lift(nullptr, create_sea(desc)), get_full_hand_over(poses, 2), 5);
    assert_near(solved[0].position[1], -TEST_TYPES[SHIP].draft, 1e-4);
    cr_assert(fabsf(solved[1].position[1]) > 1e-3F);
}
