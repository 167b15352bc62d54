#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sea_fixture.h"

SUITE(origin, ON_CPU | ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 2000;

/// Returns the batch, and the `frame` poses, with the harbour, its poses and the origin all moved
/// to tile (`column`, `row`).
static thl_batch solve_harbour_at(const thl_sea *sea, int32_t column, int32_t row,
                                  const thl_pose3 **frame) {
    const thl_point centre = {2.0 * column, 2.0 * row};
    thl_lift *lift = create_lift(create_harbour(column, row), sea);
    assert_ok(thl_lift_set_origin(lift, centre, &last_error));
    thl_pose2 *poses = create_harbour_poses(1, POSE_COUNT);
    for (int i = 0; i < POSE_COUNT; i++) {
        // Avoids the harbour's border, where the chunk boundaries differ between the two locations.
        poses[i].x = poses[i].x * 0.625 + centre.x;
        poses[i].z = poses[i].z * 0.625 + centre.z;
    }
    hand_over_at_tick(lift, get_full_hand_over(poses, POSE_COUNT), 8);
    for (int i = 0; i < POSE_COUNT; i++) {
        poses[i].x += 0.75;
    }
    hand_over_at_tick(lift, get_full_hand_over(poses, POSE_COUNT), 9);
    update_lift(lift, 9, 0.3F);
    *frame = read_frame_poses(lift);
    const thl_batch batch = wait_for_batch(lift);
    cr_assert(batch.origin.x == centre.x && batch.origin.z == centre.z);
    return batch;
}

Test(origin, a_scene_moved_100_km_by_whole_periods_gives_the_same_poses) {
    const thl_sea *sea = create_repeating_sea();
    const thl_pose3 *near_frame = nullptr;
    const thl_pose3 *far_frame = nullptr;
    const thl_batch near = solve_harbour_at(sea, 0, 0, &near_frame);
    const thl_batch far = solve_harbour_at(sea, 50250, -49750, &far_frame);
    const pose_error bound = {1e-4, SOLID_TOLERANCE.degrees};
    expect_pose_error_within("100 km out, batch",
                             measure_pose_error(near.poses, far.poses, POSE_COUNT), bound);
    expect_pose_error_within("100 km out, frame",
                             measure_pose_error(near_frame, far_frame, POSE_COUNT), bound);
}

Test(origin, moving_the_origin_while_paused_moves_the_frame_poses) {
    thl_lift *lift = create_lift(nullptr, nullptr);
    const thl_pose2 pose = {.x = THL_MAX_COORDINATE, .z = -THL_MAX_COORDINATE};
    assert_ok(thl_lift_set_origin(lift, (thl_point){-pose.x, -pose.z}, &last_error));
    assert_near(solve_poses_at(lift, get_full_hand_over(&pose, 1), 1)->position[0], 2 * pose.x,
                0.1);
    assert_ok(thl_lift_set_origin(lift, (thl_point){pose.x - 3, pose.z + 0.5}, &last_error));
    update_lift(lift, 1, 1);
    assert_near(read_frame_poses(lift)->position[0], 3, 0);
    assert_near(read_frame_poses(lift)->position[2], -0.5, 0);
}
