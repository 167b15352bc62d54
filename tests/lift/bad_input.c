#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sea_fixture.h"

SUITE(bad_input, ON_CPU | ON_GL | ON_ZINK);

static const thl_pose2 BAD_POSES[] = {
    {.x = NAN},
    {.z = INFINITY},
    {.x = -THL_MAX_COORDINATE - 1},
    {.z = 1e300},
    {.heading = NAN},
    {.heading = -1e30F},
    {.carrier = THL_CARRIER_GIVEN, .front_height = NAN},
    {.carrier = THL_CARRIER_GIVEN, .rear_height = -INFINITY},
    {.carrier = THL_CARRIER_NONE + 1},
    {.carrier = UINT8_MAX},
    {.type = TEST_TYPE_COUNT},
    {.type = THL_MAX_POSE_TYPES},
};

Test(bad_input, a_bad_pose_is_flagged_and_affects_no_other) {
    enum {
        SPACING = 11,
        COUNT = SPACING * THL_COUNT_OF(BAD_POSES)
    };
    thl_lift *lift = create_lift(create_harbour(0, 0), create_small_sea());
    thl_pose2 *poses = create_harbour_poses(1, COUNT);
    const thl_pose3 *expected = solve_poses_at(lift, get_full_hand_over(poses, COUNT), 3);
    for (size_t i = 0; i < THL_COUNT_OF(BAD_POSES); i++) {
        poses[i * SPACING] = BAD_POSES[i];
    }
    const thl_pose3 *solved = solve_poses_at(lift, get_full_hand_over(poses, COUNT), 3);
    const thl_pose3 *frame = read_frame_poses(lift);
    for (int i = 0; i < COUNT; i++) {
        if (i % SPACING == 0) {
            cr_assert(solved[i].flags == THL_POSE_INVALID && frame[i].flags == THL_POSE_INVALID);
            cr_assert(isfinite(frame[i].position[1]) && frame[i].rotation[3] == 1);
        } else {
            cr_assert_arr_eq(&solved[i], &expected[i], sizeof *expected, "pose %d", i);
        }
    }
}

Test(bad_input, a_bad_hand_over_is_rejected_and_changes_nothing) {
    const thl_pose2 moved = {.x = 50};
    const thl_pose_type collinear = thl_pose_type_box(4, 0);
    const thl_pose_type not_finite = thl_pose_type_box(NAN, 2);
    thl_pose_type infinite_draft = TEST_TYPES[BOAT];
    infinite_draft.draft = INFINITY;
    const uint32_t far_slot = THL_MAX_POSES;
    const thl_status invalid = THL_ERROR_ARGUMENT;
    const struct {
        thl_hand_over hand_over;
        thl_status status;
        const char *cause;
    } cases[] = {
        {{.tick = INT64_MIN}, invalid, "tick"},
        {{.pose_count = 1}, invalid, "poses"},
        {{.type_count = 1}, invalid, "types"},
        {{.types = &collinear, .type_count = 1}, invalid, "one line"},
        {{.types = &not_finite, .type_count = 1}, invalid, "contact"},
        {{.types = &infinite_draft, .type_count = 1}, invalid, "draft"},
        {{.poses = &moved, .pose_count = 1, .patch = true}, invalid, "slots"},
        {{.poses = &moved, .pose_count = 1, .slots = &far_slot}, invalid, "patch"},
        {{.poses = &moved, .pose_count = 1, .patch = true, .slots = &far_slot},
         THL_ERROR_LIMIT,
         "slots[0]"},
        {{.poses = &moved, .pose_count = THL_MAX_POSES + 1}, THL_ERROR_LIMIT, "pose_count"},
        {{.types = &collinear, .type_count = THL_MAX_POSE_TYPES + 1},
         THL_ERROR_LIMIT,
         "type_count"},
    };
    thl_lift *lift = create_lift(nullptr, nullptr);
    hand_over_at_tick(lift, get_full_hand_over(&(thl_pose2){.x = 1, .type = BOAT}, 1), 6);
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        assert_rejected(thl_lift_hand_over(lift, &cases[i].hand_over, &last_error), cases[i].status,
                        cases[i].cause);
    }
    update_lift(lift, 6, 1);
    const thl_batch batch = wait_for_batch(lift);
    cr_assert(batch.tick == 6 && batch.count == 1 && batch.poses[0].position[0] == 1);
    assert_near(batch.poses[0].position[1], -TEST_TYPES[BOAT].draft, 1e-6);
}

Test(bad_input, other_bad_arguments_are_rejected_with_their_name) {
    const thl_status invalid = THL_ERROR_ARGUMENT;
    thl_lift *lift = create_lift(nullptr, create_small_sea());
    step_lift_to(lift, (thl_hand_over){}, 0);
    thl_frame_pose pose;
    thl_wave_texel texel;
    assert_create_fails(try_create_lift(nullptr), invalid, "desc");
    assert_rejected(thl_lift_hand_over(lift, nullptr, &last_error), invalid, "hand_over");
    assert_rejected(thl_lift_update(nullptr, (thl_time){}, &last_error), invalid, "lift");
    assert_rejected(thl_lift_update(lift, (thl_time){0, NAN}, &last_error), invalid, "fraction");
    assert_rejected(thl_lift_collect(lift, -1, &last_error), invalid, "seconds");
    assert_rejected(thl_lift_set_origin(lift, (thl_point){INFINITY, 0}, &last_error), invalid,
                    "origin");
    assert_rejected(thl_lift_read_frame(lift, &pose, 1, &last_error), invalid, "count");
    assert_rejected(thl_lift_read_waves(lift, 3, false, &texel, &last_error), invalid, "cascade");
    assert_rejected(
        thl_lift_read_waves(create_lift(nullptr, nullptr), 0, false, &texel, &last_error), invalid,
        "no sea");
}

Test(bad_input, a_single_bad_pose_is_rejected_by_the_still_water_solver) {
    const thl_ground *ground = create_ground(2);
    for (size_t i = 0; i < THL_COUNT_OF(BAD_POSES); i++) {
        // thl_pose_lift_still takes the type as an argument, and ignores the pose's type index.
        const thl_status expected = BAD_POSES[i].type ? THL_OK : THL_ERROR_ARGUMENT;
        thl_pose3 solved;
        cr_assert(thl_pose_lift_still(ground, TEST_TYPES, &BAD_POSES[i], &solved, nullptr) ==
                  expected);
    }
}
