#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sea_fixture.h"

SUITE(fences, ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 200;

/// Hands over poses whose generation and x both equal `tick`, so that each tick's batch is
/// identifiable.
static void hand_over_tagged_poses(thl_lift *lift, int64_t tick) {
    thl_pose2 poses[POSE_COUNT];
    for (int i = 0; i < POSE_COUNT; i++) {
        poses[i] = (thl_pose2){.x = (double)tick, .z = i, .generation = (uint16_t)tick};
    }
    hand_over_at_tick(lift, get_full_hand_over(poses, POSE_COUNT), tick);
}

/// Returns the latest batch's tick, and asserts that all its poses are from that tick.
static int64_t get_latest_batch_tick(thl_lift *lift, int64_t current_tick) {
    thl_batch batch;
    assert_ok(thl_lift_borrow(lift, &batch));
    const int64_t tick = batch.tick;
    for (uint32_t slot = 0; slot < POSE_COUNT; slot++) {
        const thl_pose3 *pose = thl_batch_find(&batch, slot, (uint16_t)tick);
        cr_assert(pose && pose->position[0] == (float)tick && pose->position[2] == (float)slot);
        cr_assert(tick == current_tick || !thl_batch_find(&batch, slot, (uint16_t)current_tick));
    }
    thl_lift_return(lift, &batch);
    return tick;
}

static int64_t step_and_measure_latency(thl_lift *lift, int64_t tick) {
    hand_over_tagged_poses(lift, tick);
    update_lift(lift, tick, 1);
    return tick - get_latest_batch_tick(lift, tick);
}

Test(fences, delayed_fences_delay_whole_batches_in_order_and_only_a_full_ring_blocks) {
    thl_lift *lift = create_gpu_lift(nullptr, create_small_sea(), nullptr);
    int64_t tick = 0;
    step_and_measure_latency(lift, tick++);
    for (int delayed = 1; delayed <= 5; delayed++) {
        spy.counts = (gl_counts){};
        const uint64_t waits_before = thl_lift_get_counters(lift).ring_waits;
        int64_t latency = 0;
        spy.delays_new_fences = true;
        for (int i = 0; i < 10; i++) {
            spy.delayed_fence_count = THL_MIN(spy.delayed_fence_count, delayed - 1);
            const int64_t next_latency = step_and_measure_latency(lift, tick++);
            cr_assert(next_latency <= latency + 1 && next_latency <= 4);
            latency = next_latency;
        }
        const uint64_t waits = thl_lift_get_counters(lift).ring_waits - waits_before;
        cr_assert(waits == (uint64_t)spy.counts.waits && spy.counts.polls_before_flush == 0);
        cr_assert(delayed <= 3 ? waits == 0 && latency == delayed : waits > 0, "%d delayed",
                  delayed);

        spy.delayed_fence_count = 0;
        cr_assert(step_and_measure_latency(lift, tick++) == 1);
        spy.delayed_fence_count = 0;
        spy.delays_new_fences = false;
        cr_assert(step_and_measure_latency(lift, tick++) == 0);
    }
}

Test(fences, no_batch_is_ready_until_the_first_fence_signals) {
    thl_lift *lift = create_gpu_lift(nullptr, nullptr, nullptr);
    spy.delays_new_fences = true;
    for (int64_t tick = 0; tick < 4; tick++) {
        hand_over_tagged_poses(lift, tick);
        update_lift(lift, tick, 1);
        thl_batch batch;
        cr_assert(thl_lift_collect(lift, 0, nullptr) == THL_NOT_READY);
        cr_assert(thl_lift_borrow(lift, &batch) == THL_NOT_READY);
    }
    cr_assert(spy.counts.waits == 0);
    cr_assert(wait_for_batch(lift).tick == 3);
}

Test(fences, a_hung_gpu_times_out_and_nothing_is_lost_when_it_recovers) {
    thl_ground *ground = create_ground(2);
    thl_lift *lift = create_gpu_lift(ground, nullptr, nullptr);
    step_and_measure_latency(lift, 0);
    spy.is_hung = spy.delays_new_fences = true;
    for (int64_t tick = 1; tick <= 3; tick++) {

        step_and_measure_latency(lift, tick);
    }
    set_plane(ground, get_chunk_samples(0, 0), (plane){.height = 7});
    for (int64_t tick = 4; tick <= 6; tick++) {
        hand_over_tagged_poses(lift, tick);
        assert_rejected(thl_lift_update(lift, (thl_time){tick, 0}, &last_error), THL_ERROR_TIMEOUT,
                        "did not finish");
        cr_assert(get_latest_batch_tick(lift, tick) == 0);
    }
    spy = (gl_spy){};
    update_lift(lift, 6, 1);
    cr_assert(get_latest_batch_tick(lift, 6) == 6);
    assert_near(wait_for_batch(lift).poses[20].position[1], 7, 1e-5);
}
