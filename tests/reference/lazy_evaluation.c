#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

SUITE(lazy_evaluation, ON_CPU);

/// Returns the cascade transforms for ten ticks of `pose`. `renders_frames` adds three interpolated
/// frames per tick.
static uint64_t count_transforms(thl_pose2 pose, bool renders_frames) {
    thl_lift *lift = create_reference_lift(create_harbour(0, 0), create_small_sea());
    for (int64_t tick = 0; tick < 10; tick++) {
        step_lift_to(lift, get_full_hand_over(&pose, 1), tick);
        for (int frame = 1; renders_frames && frame < 4; frame++) {
            update_lift(lift, tick, (float)frame / 4);
            read_frame_poses(lift);
        }
    }
    return thl_lift_get_counters(lift).cascade_keyframes;
}

Test(lazy_evaluation, there_is_no_transform_when_nothing_floats) {
    cr_assert(count_transforms((thl_pose2){.x = 500, .type = TRUCK}, true) == 0);
    cr_assert(count_transforms((thl_pose2){.x = -60, .z = 20, .type = BOAT}, true) == 0);
}

Test(lazy_evaluation, a_keyframe_is_transformed_once) {
    const thl_pose2 buoy = {.x = 500, .type = BUOY};
    cr_assert(count_transforms(buoy, false) == UINT64_C(3) * 10);
    cr_assert(count_transforms(buoy, true) == UINT64_C(3) * 11);
}

Test(lazy_evaluation, cascades_too_short_for_every_hull_are_not_transformed) {
    const uint64_t ship_transforms = count_transforms((thl_pose2){.x = 500, .type = SHIP}, false);
    cr_assert(ship_transforms > 0 &&
              ship_transforms < count_transforms((thl_pose2){.x = 500, .type = BUOY}, false));
}

Test(lazy_evaluation, a_query_transforms_only_the_keyframes_that_it_needs) {
    thl_lift *lift = create_reference_lift(create_harbour(0, 0), create_small_sea());
    step_lift_to(lift, (thl_hand_over){}, 5);
    const thl_point at_sea = {500, 0};
    query_points(lift, &at_sea, 1, THL_ASK_SOLID_HEIGHT);
    query_points(lift, &(thl_point){-60, 20}, 1, THL_ASK_ALL);
    cast_rays(lift, &(thl_ray){500, 0, 9, {0, -1, 0}, 200, THL_HIT_WATER}, 1);
    cr_assert(thl_lift_get_counters(lift).cascade_keyframes == 0);
    query_points(lift, &at_sea, 1, THL_ASK_WATER_HEIGHT | THL_ASK_WATER_NORMAL);
    cr_assert(thl_lift_get_counters(lift).cascade_keyframes == 3);
    query_points(lift, &at_sea, 1, THL_ASK_WATER_VELOCITY);
    cr_assert(thl_lift_get_counters(lift).cascade_keyframes == 6);
}
