// Compares poses with closed forms.
#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"

SUITE(planes, ON_CPU | ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 600;

static const thl_rect AROUND_ORIGIN = {-70, -70, 141, 141};

static pose_error measure_plane_error(const thl_pose3 *solved, const thl_pose2 *poses,
                                      plane surface) {
    pose_error error = {};
    for (int i = 0; i < POSE_COUNT; i++) {
        const thl_pose3 expected = compute_pose_on_plane(&poses[i], surface);
        accumulate_pose_error(&error, &solved[i], &expected);
    }
    return error;
}

Test(planes, any_contact_points_lie_flat_on_tilted_terrain_and_keep_their_heading) {
    const plane surfaces[] = {{3, 0, 0}, {0, 0.3, 0}, {-20, 0, -0.4}, {300, -1.5, 2}};
    const double tile_sizes[] = {2, 0.25, 16};
    for (size_t t = 0; t < THL_COUNT_OF(tile_sizes); t++) {
        thl_ground *ground = create_ground(tile_sizes[t]);
        thl_lift *lift = create_lift(ground, nullptr);
        for (size_t i = 0; i < THL_COUNT_OF(surfaces); i++) {
            set_plane(ground, AROUND_ORIGIN, surfaces[i]);
            const thl_pose2 *poses = create_random_poses(i, i % 2 ? CRANE : TRUCK,
                                                         fmin(45 * tile_sizes[t], 90), POSE_COUNT);
            const thl_pose3 *solved =
                solve_poses_at(lift, get_full_hand_over(poses, POSE_COUNT), 0);
            expect_pose_error_within(
                "tilted terrain", measure_plane_error(solved, poses, surfaces[i]), SOLID_TOLERANCE);
        }
    }
}

Test(planes, a_tilted_deck_acts_as_its_plane_even_beyond_its_edges) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, AROUND_ORIGIN, (plane){.height = 1});
    const plane surface = {20, 0.2, -0.1};
    thl_deck deck = {.kind = THL_DECK_OPEN};
    for (int corner = 0; corner < 4; corner++) {
        deck.heights[corner] =
            (float)get_plane_height(surface, corner % 2 ? 10 : -10, corner / 2 ? 10 : -10);
    }
    assert_ok(thl_ground_set_deck(ground, (thl_rect){-5, -5, 10, 10}, &deck, &last_error));
    thl_pose2 *poses = create_random_poses(1, CRANE, 9.9, POSE_COUNT);
    for (int i = 0; i < POSE_COUNT; i++) {
        poses[i].carrier = THL_CARRIER_DECK;
    }
    const thl_pose3 *solved =
        solve_poses_at(create_lift(ground, nullptr), get_full_hand_over(poses, POSE_COUNT), 0);
    expect_pose_error_within("tilted deck", measure_plane_error(solved, poses, surface),
                             SOLID_TOLERANCE);
    cr_assert(solved[0].flags == (THL_POSE_LIVE | THL_POSE_ON_DECK));
}

/// Returns the plane through `height` at `pose`, with slopes given in model space.
static plane get_plane_under_pose(const thl_pose2 *pose, double height, double lateral_slope,
                                  double forward_slope) {
    const double heading = pose->heading;
    const double slope_x = lateral_slope * cos(heading) + forward_slope * sin(heading);
    const double slope_z = forward_slope * cos(heading) - lateral_slope * sin(heading);
    return (plane){height - slope_x * pose->x - slope_z * pose->z, slope_x, slope_z};
}

Test(planes, given_heights_hold_at_the_foremost_and_rearmost_contacts) {
    const double front = TEST_TYPES[CRANE].contacts[0][1];
    const double rear = TEST_TYPES[CRANE].contacts[3][1];
    random_stream random = {.seed = 2};
    thl_pose2 *poses = create_random_poses(2, CRANE, HARBOUR_HALF_SIZE, POSE_COUNT);
    for (int i = 0; i < POSE_COUNT; i++) {
        poses[i].carrier = THL_CARRIER_GIVEN;
        poses[i].rear_height = (float)next_random_double(&random, -30, 30);
        poses[i].front_height = poses[i].rear_height + (float)next_random_double(&random, -3, 3);
    }
    const thl_pose3 *solved = solve_poses_at(create_lift(create_harbour(0, 0), nullptr),
                                             get_full_hand_over(poses, POSE_COUNT), 0);
    pose_error error = {};
    for (int i = 0; i < POSE_COUNT; i++) {
        const double slope = (poses[i].front_height - poses[i].rear_height) / (front - rear);
        const thl_pose3 expected = compute_pose_on_plane(
            &poses[i],
            get_plane_under_pose(&poses[i], poses[i].rear_height - slope * rear, 0, slope));
        accumulate_pose_error(&error, &solved[i], &expected);
    }
    expect_pose_error_within("given heights", error, SOLID_TOLERANCE);
}

/// Fits height, lateral slope and forward slope to the terrain at a crane's contact points, by
/// coordinate descent.
static plane fit_least_squares_plane(const thl_ground *ground, const thl_pose2 *pose) {
    const double heading = pose->heading;
    double terms[4][3];
    double residuals[4];
    for (int i = 0; i < 4; i++) {
        const double x = terms[i][1] = TEST_TYPES[CRANE].contacts[i][0];
        const double z = terms[i][2] = TEST_TYPES[CRANE].contacts[i][1];
        const thl_point point = {pose->x + x * cos(heading) + z * sin(heading),
                                 pose->z + z * cos(heading) - x * sin(heading)};
        thl_ground_sample sample;
        assert_ok(thl_ground_sample_at(ground, point, THL_LEVEL_GROUND, &sample, &last_error));
        terms[i][0] = 1;
        residuals[i] = sample.height;
    }
    double fit[3] = {};
    for (int round = 0; round < 300; round++) {
        const int term = round % 3;
        double product = 0;
        double square = 0;
        for (int i = 0; i < 4; i++) {
            product += residuals[i] * terms[i][term];
            square += terms[i][term] * terms[i][term];
        }
        fit[term] += product / square;
        for (int i = 0; i < 4; i++) {
            residuals[i] -= product / square * terms[i][term];
        }
    }
    return get_plane_under_pose(pose, fit[0], fit[1], fit[2]);
}

Test(planes, uneven_terrain_gives_the_least_squares_plane) {
    const thl_ground *ground = create_harbour(0, 0);
    thl_pose2 *poses = create_random_poses(3, CRANE, 35, POSE_COUNT);
    for (int i = 0; i < POSE_COUNT; i++) {
        poses[i].z -= 80;
    }
    const thl_pose3 *solved =
        solve_poses_at(create_lift(ground, nullptr), get_full_hand_over(poses, POSE_COUNT), 0);
    pose_error error = {};
    for (int i = 0; i < POSE_COUNT; i++) {
        const thl_pose3 expected =
            compute_pose_on_plane(&poses[i], fit_least_squares_plane(ground, &poses[i]));
        accumulate_pose_error(&error, &solved[i], &expected);
    }
    expect_pose_error_within("least squares", error, SOLID_TOLERANCE);
}

Test(planes, on_still_water_a_hull_floats_at_its_draft_and_a_truck_sinks) {
    const thl_ground_desc desc = {.tile_size = 2, .sea_level = 35};
    thl_ground *ground = assert_created(thl_ground_create(&desc, &last_error));
    const thl_pose2 poses[] = {{.type = SHIP}, {.type = TRUCK}};
    const thl_pose3 *solved =
        solve_poses_at(create_lift(ground, nullptr), get_full_hand_over(poses, 2), 0);
    assert_near(solved[0].position[1], desc.sea_level - TEST_TYPES[SHIP].draft, 1e-5);
    assert_near(solved[1].position[1], desc.sea_level - THL_OPEN_SEA_DEPTH, 1e-5);
    cr_assert(solved[0].flags == (THL_POSE_LIVE | THL_POSE_AFLOAT));
    cr_assert(solved[1].flags == THL_POSE_LIVE);
    thl_ground_destroy(ground);
}
