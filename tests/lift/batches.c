#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"

SUITE(batches, ON_CPU | ON_GL | ON_ZINK);

static void step_with_one_pose(thl_lift *lift, int64_t tick) {
    solve_poses_at(lift, get_full_hand_over(&(thl_pose2){.x = (double)tick}, 1), tick);
}

Test(batches, nothing_is_ready_until_an_update_consumes_a_hand_over) {
    thl_lift *lift = create_lift(nullptr, nullptr);
    update_lift(lift, 0, 1);
    hand_over_at_tick(lift, get_full_hand_over(&(thl_pose2){}, 1), 0);
    thl_batch batch = {.count = 1};
    thl_frame_pose pose;
    cr_assert(thl_lift_borrow(lift, &batch) == THL_NOT_READY && batch.count == 0);
    cr_assert(thl_lift_collect(lift, 1, nullptr) == THL_NOT_READY);
    cr_assert(thl_lift_read_frame(lift, &pose, 1, nullptr) == THL_NOT_READY);
}

Test(batches, only_the_newest_of_several_pending_ticks_is_solved) {
    thl_lift *lift = create_lift(nullptr, nullptr);
    for (int64_t tick = 0; tick < 9; tick++) {
        hand_over_at_tick(lift, get_full_hand_over(&(thl_pose2){}, 1), tick);
    }
    step_with_one_pose(lift, 9);
    update_lift(lift, 9, 0.5F);
    cr_assert(thl_lift_get_counters(lift).batches == 1);
}

Test(batches, a_borrowed_batch_is_unchanged_while_the_fleet_grows) {
    thl_lift *lift = create_lift(nullptr, nullptr);
    step_with_one_pose(lift, 7);
    thl_batch batch;
    assert_ok(thl_lift_borrow(lift, &batch));
    for (uint32_t tick = 8; tick < 20; tick++) {
        solve_poses_at(
            lift, get_full_hand_over(create_random_poses(tick, TRUCK, 5, 50 * tick), 50 * tick),
            tick);
    }
    cr_assert(batch.tick == 7 && batch.poses[0].position[0] == 7);
    thl_lift_return(lift, &batch);
    cr_assert(batch.poses == nullptr);
}

Test(batches, an_update_with_all_four_batches_borrowed_is_busy_and_loses_nothing) {
    thl_lift *lift = create_lift(nullptr, nullptr);
    thl_batch borrowed[4];
    for (int tick = 0; tick < 4; tick++) {
        step_with_one_pose(lift, tick);
        assert_ok(thl_lift_borrow(lift, &borrowed[tick]));
    }
    const thl_pose2 pose = {.x = 9};
    thl_hand_over patch = {.poses = &pose, .pose_count = 1, .patch = true, .slots = &(uint32_t){1}};
    hand_over_at_tick(lift, patch, 4);
    assert_rejected(thl_lift_update(lift, (thl_time){4, 0}, &last_error), THL_ERROR_BUSY, "return");
    thl_lift_return(lift, &borrowed[0]);
    thl_lift_return(lift, &borrowed[1]);
    patch.slots = &(uint32_t){2};
    const thl_pose3 *solved = solve_poses_at(lift, patch, 5);
    cr_assert(solved[0].position[0] == 3 && solved[1].position[0] == 9 &&
              solved[2].position[0] == 9);
    for (int tick = 0; tick < 4; tick++) {
        thl_lift_return(lift, &borrowed[tick]);
    }
}

Test(batches, a_pose_is_found_only_by_its_own_generation) {
    const thl_pose2 poses[] = {{.generation = 5}, {.generation = 5, .carrier = THL_CARRIER_NONE}};
    thl_lift *lift = create_lift(nullptr, nullptr);
    step_lift_to(lift, get_full_hand_over(poses, 2), 0);
    const thl_batch batch = wait_for_batch(lift);
    cr_assert(thl_batch_find(&batch, 0, 5) == &batch.poses[0]);
    cr_assert(!thl_batch_find(&batch, 0, 6));
    cr_assert(!thl_batch_find(&batch, 1, 5));
    cr_assert(!thl_batch_find(&batch, 2, 0));
}
