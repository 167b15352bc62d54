// Transitions between surfaces: beaches, ramps, quays and pits.
#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sea_fixture.h"

SUITE(surfaces, ON_CPU | ON_GL | ON_ZINK);

static constexpr int STEP_COUNT = 3000;

/// Returns STEP_COUNT copies of `start`, 1/32 m apart along x.
static thl_pose2 *create_pose_sequence(thl_pose2 start) {
    thl_pose2 *poses = allocate_scratch(STEP_COUNT, sizeof *poses);
    for (int i = 0; i < STEP_COUNT; i++) {
        poses[i] = start;
        poses[i].x += i / 32.0;
    }
    return poses;
}

static void expect_continuous(const char *label, const thl_pose3 *solved) {
    pose_error error = {};
    for (int i = 1; i < STEP_COUNT; i++) {
        accumulate_pose_error(&error, &solved[i - 1], &solved[i]);
    }
    // The step itself is 3.1 cm.
    expect_pose_error_within(label, error, (pose_error){0.035, 0.5});
}

Test(surfaces, an_amphibian_drives_down_a_beach_and_starts_to_float_smoothly) {
    const thl_pose2 *poses =
        create_pose_sequence((thl_pose2){.x = -30, .z = 20, .heading = 1.4F, .type = AMPHIBIAN});
    const thl_pose3 *solved = solve_poses_at(create_lift(create_harbour(0, 0), create_small_sea()),
                                             get_full_hand_over(poses, STEP_COUNT), 12);
    expect_continuous("down a beach", solved);
    cr_assert(!(solved[0].flags & THL_POSE_AFLOAT) &&
              solved[STEP_COUNT - 1].flags & THL_POSE_AFLOAT);
}

Test(surfaces, a_truck_climbs_a_ramp_smoothly) {
    thl_lift *lift = create_lift(create_harbour(0, 0), nullptr);
    // Straight, at an angle, and backward with one side's wheels beyond the ramp's edge.
    const thl_pose2 starts[] = {
        {.x = -120, .heading = (float)THL_PI / 2},
        {.x = -120, .z = -1, .heading = 1.2F},
        {.x = -120, .z = 3.5, .heading = (float)-THL_PI / 2},
    };
    for (size_t i = 0; i < THL_COUNT_OF(starts); i++) {
        thl_pose2 *poses = create_pose_sequence(starts[i]);
        for (int step = 0; step < STEP_COUNT; step++) {
            poses[step].carrier = (uint8_t)(poses[step].x < HARBOUR_RAMP_FOOT ? THL_CARRIER_GROUND
                                                                              : THL_CARRIER_DECK);
        }
        const thl_pose3 *solved = solve_poses_at(lift, get_full_hand_over(poses, STEP_COUNT), 0);
        expect_continuous(format_text("up a ramp, track %zu", i), solved);
        assert_near(solved[0].position[1], HARBOUR_LAND_HEIGHT, 1e-5);
        assert_near(solved[STEP_COUNT - 1].position[1], HARBOUR_BRIDGE_HEIGHT, 1e-5);
    }
}

Test(surfaces, a_truck_under_a_ramp_and_bridge_stays_on_the_ground) {
    thl_pose2 *poses = create_pose_sequence((thl_pose2){.x = HARBOUR_RAMP_FOOT + 12});
    for (int i = 0; i < STEP_COUNT; i++) {
        poses[i].z = 8 * sin(i / 50.0);
        poses[i].heading = (float)i / 20;
    }
    const thl_pose3 *solved = solve_poses_at(create_lift(create_harbour(0, 0), nullptr),
                                             get_full_hand_over(poses, STEP_COUNT), 0);
    for (int i = 0; i < STEP_COUNT && poses[i].x < -25; i++) {
        assert_near(solved[i].position[1], HARBOUR_LAND_HEIGHT, 1e-5);
        cr_assert(solved[i].flags == THL_POSE_LIVE);
    }
}

Test(surfaces, a_truck_at_the_edge_or_corner_of_a_quay_is_level) {
    thl_pose2 *poses = create_random_poses(1, TRUCK, 1, STEP_COUNT);
    for (int i = 0; i < STEP_COUNT; i++) {
        poses[i].x = HARBOUR_QUAY_END - 0.02 - fabs(poses[i].x) * (i % 2 ? 1 : 70);
        poses[i].z = HARBOUR_QUAY_MIN_Z + fabs(poses[i].z);
        poses[i].carrier = i % 3 ? THL_CARRIER_DECK : THL_CARRIER_GROUND;
    }
    const thl_pose3 *solved = solve_poses_at(create_lift(create_harbour(0, 0), nullptr),
                                             get_full_hand_over(poses, STEP_COUNT), 0);
    pose_error error = {};
    for (int i = 0; i < STEP_COUNT; i++) {
        const thl_pose3 expected =
            compute_pose_on_plane(&poses[i], (plane){.height = HARBOUR_LAND_HEIGHT});
        accumulate_pose_error(&error, &solved[i], &expected);
    }
    expect_pose_error_within("on a quay", error, SOLID_TOLERANCE);
}

Test(surfaces, a_pit_below_sea_level_is_dry_until_its_wall_is_dug_away) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-64, -64, 129, 129}, (plane){.height = 3});
    set_plane(ground, (thl_rect){-10, -10, 21, 21}, (plane){.height = -6});
    thl_lift *lift = create_lift(ground, nullptr);
    const thl_pose2 boat = {.x = 5, .z = 5, .type = BOAT};
    assert_near(solve_poses_at(lift, get_full_hand_over(&boat, 1), 0)->position[1], -6, 1e-5);

    // The last edit is in a different chunk from the boat.
    set_plane(ground, (thl_rect){-60, -5, 50, 2}, (plane){.height = -1});
    assert_near(solve_poses_at(lift, get_full_hand_over(&boat, 1), 1)->position[1], -6, 1e-5);
    set_plane(ground, (thl_rect){-64, -5, 4, 2}, (plane){.height = -1});
    assert_near(solve_poses_at(lift, get_full_hand_over(&boat, 1), 2)->position[1],
                -TEST_TYPES[BOAT].draft, 1e-5);
}
