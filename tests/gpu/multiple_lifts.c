// Two lifts share no state.
#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

#include <tidehaul/context.h>

SUITE(multiple_lifts, ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 100;
static constexpr int CALL_COUNT = 40;

typedef struct lift_instance {
    thl_lift *lift;
    int64_t tick;
    const thl_pose3 *poses;
    const thl_point_answer *answers;
} lift_instance;

static lift_instance create_instance(uint32_t index, const thl_gpu_desc *gpu) {
    thl_sea_desc sea = get_gale_desc(THL_MIN_SEA_SIZE, 2 + index);
    sea.seed = index;
    return (lift_instance){
        .lift = create_gpu_lift(create_harbour(9 * (int32_t)index, 0), create_sea(sea), gpu),
        .tick = 500 * (int64_t)index};
}

/// A tick is three calls (hand-over, update, readback), so that another lift's calls can be
/// interleaved.
static void run_next_call(lift_instance *instance, int call) {
    if (call % 3 == 0) {
        instance->tick++;
        hand_over_at_tick(
            instance->lift,
            get_full_hand_over(create_harbour_poses((uint64_t)instance->tick, POSE_COUNT),
                               POSE_COUNT),
            instance->tick);
    } else if (call % 3 == 1) {
        update_lift(instance->lift, instance->tick, 1);
    } else {
        instance->answers = query_points(instance->lift, create_random_points(1, 100, POSE_COUNT),
                                         POSE_COUNT, THL_ASK_ALL);
        instance->poses = wait_for_batch(instance->lift).poses;
    }
}

static void expect_independent_results(thl_gpu_desc gpu) {
    lift_instance pair[2] = {create_instance(0, &gpu), create_instance(1, &gpu)};
    random_stream random = {.seed = 1};
    for (int calls[2] = {}; calls[0] < CALL_COUNT || calls[1] < CALL_COUNT;) {
        const int32_t index = next_random_int(&random, 2);
        if (calls[index] < CALL_COUNT) {
            run_next_call(&pair[index], calls[index]++);
        }
    }
    for (uint32_t index = 0; index < 2; index++) {
        lift_instance isolated = create_instance(index, nullptr);
        for (int call = 0; call < CALL_COUNT; call++) {
            run_next_call(&isolated, call);
        }
        cr_expect_arr_eq(pair[index].poses, isolated.poses, POSE_COUNT * sizeof(thl_pose3));
        cr_expect_arr_eq(pair[index].answers, isolated.answers,
                         POSE_COUNT * sizeof(thl_point_answer));
    }
}

Test(multiple_lifts, two_lifts_in_one_context_are_independent_without_restore_state) {
    thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    gpu.restore_state = false;
    expect_independent_results(gpu);
}

Test(multiple_lifts, two_lifts_in_separate_contexts_are_independent) {
    expect_independent_results(thl_gpu_own_context());
}
