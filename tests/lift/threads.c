#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

SUITE(threads, ON_CPU | ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 64;
static constexpr int BORROWER_COUNT = 2;
static constexpr int BATCHES_PER_BORROWER = 200;
static constexpr int TAG_PERIOD = 1000;

/// Only the main thread may use assertions, so the others count errors.
typedef struct shared_state {
    thl_ground *ground;
    thl_lift *lift;
    atomic_int active_borrowers;
    atomic_int error_count;
} shared_state;

/// Encodes each tick's number in the ground height and in every pose.
static void *run_simulation(void *argument) {
    shared_state *shared = argument;
    uint32_t slots[POSE_COUNT];
    for (int64_t tick = 0; shared->active_borrowers > 0; tick++) {
        const uint16_t tag = (uint16_t)(tick % TAG_PERIOD);
        float heights[8 * 8];
        thl_pose2 poses[POSE_COUNT];
        for (uint32_t i = 0; i < POSE_COUNT; i++) {
            heights[i] = tag;
            poses[i] = (thl_pose2){.x = tag / 1024.0, .generation = tag};
            slots[i] = POSE_COUNT - 1 - i;
        }
        thl_hand_over hand_over = get_full_hand_over(poses, POSE_COUNT);
        hand_over.tick = tick;
        hand_over.patch = tick % 3;
        hand_over.slots = hand_over.patch ? slots : nullptr;
        shared->error_count += thl_ground_set_heights(shared->ground, (thl_rect){-4, -4, 8, 8},
                                                      heights, nullptr) != THL_OK;
        shared->error_count += thl_lift_hand_over(shared->lift, &hand_over, nullptr) != THL_OK;
        sched_yield();
    }
    return nullptr;
}

static bool is_consistent(const thl_batch *batch) {
    const float tag = (float)(batch->tick % TAG_PERIOD);
    bool consistent = batch->count == POSE_COUNT;
    for (uint32_t i = 0; consistent && i < POSE_COUNT; i++) {
        const thl_pose3 *pose = thl_batch_find(batch, i, (uint16_t)tag);
        consistent = pose && pose->position[0] == tag / 1024 && pose->position[1] == tag;
    }
    return consistent;
}

static void *run_borrower(void *argument) {
    shared_state *shared = argument;
    int64_t last_tick = -1;
    for (int batch_count = 0; batch_count < BATCHES_PER_BORROWER && shared->error_count == 0;) {
        thl_batch batch;
        const thl_status status = thl_lift_borrow(shared->lift, &batch);
        sched_yield(); // Yields with the batch borrowed, so that an overwrite has time to occur.
        if (status == THL_OK) {
            shared->error_count += batch.tick < last_tick || !is_consistent(&batch);
            batch_count += batch.tick > last_tick;
            last_tick = batch.tick;
        }
        thl_lift_return(shared->lift, &batch);
    }
    shared->active_borrowers--;
    return nullptr;
}

Test(threads, borrowers_see_consistent_batches_in_order_while_ticks_and_frames_run) {
    shared_state shared = {.ground = create_ground(2), .active_borrowers = BORROWER_COUNT};
    shared.lift = create_lift(shared.ground, nullptr);
    pthread_t threads[1 + BORROWER_COUNT];
    for (int i = 0; i <= BORROWER_COUNT; i++) {
        cr_assert(pthread_create(&threads[i], nullptr, i == 0 ? run_simulation : run_borrower,
                                 &shared) == 0);
    }
    while (shared.active_borrowers > 0) {
        shared.error_count += thl_lift_update(shared.lift, (thl_time){}, &last_error) != THL_OK;
        sched_yield();
    }
    for (int i = 0; i <= BORROWER_COUNT; i++) {
        pthread_join(threads[i], nullptr);
    }
    cr_assert(shared.error_count == 0, "%d faults; %s", shared.error_count, last_error.message);
}
