#include "gpu/context/native.h"
#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"
#include "tests/support/tracking_allocator.h"

#include <pthread.h>

SUITE(own_context, ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 200;

static thl_lift *create_own_context_lift(const thl_ground *ground, const thl_sea *sea) {
    const thl_gpu_desc gpu = thl_gpu_own_context();
    return register_lift(
        thl_lift_create_gpu(&(thl_lift_desc){.ground = ground, .sea = sea}, &gpu, &last_error));
}

typedef struct results {
    const thl_pose3 *batch, *frame;
    const thl_wave_texel *waves;
    const thl_point_answer *answers;
    const thl_hit *hits;
} results;

static results run_all_operations(thl_lift *lift, const thl_sea *sea) {
    results output = {
        .batch = solve_poses_at(
            lift, get_full_hand_over(create_harbour_poses(1, POSE_COUNT), POSE_COUNT), 4)};
    output.frame = read_frame_poses(lift);
    output.waves = read_waves(lift, sea);
    output.answers =
        query_points(lift, create_random_points(1, 100, POSE_COUNT), POSE_COUNT, THL_ASK_ALL);
    output.hits = cast_rays(lift, create_random_rays(1, 100, POSE_COUNT), POSE_COUNT);
    return output;
}

Test(own_context, results_match_a_lift_in_the_hosts_context_and_no_context_stays_current) {
    const thl_ground *ground = create_harbour(0, 0);
    const thl_sea *sea = create_small_sea();
    const results separate = run_all_operations(create_own_context_lift(ground, sea), sea);
    cr_assert(!thl_native_get_current().handle);
    const results shared = run_all_operations(create_gpu_lift(ground, sea, nullptr), sea);
    cr_expect_arr_eq(separate.batch, shared.batch, POSE_COUNT * sizeof(thl_pose3));
    cr_expect_arr_eq(separate.frame, shared.frame, POSE_COUNT * sizeof(thl_pose3));
    cr_expect_arr_eq(separate.waves, shared.waves, get_texel_count(sea) * sizeof(thl_wave_texel));
    cr_expect_arr_eq(separate.answers, shared.answers, POSE_COUNT * sizeof(thl_point_answer));
    cr_expect_arr_eq(separate.hits, shared.hits, POSE_COUNT * sizeof(thl_hit));
}

Test(own_context, the_hosts_context_stays_current_and_keeps_its_objects) {
    create_gpu_lift(nullptr, nullptr, nullptr);
    const void *host_context = thl_native_get_current().handle;
    const int object_count = count_gl_objects();
    const thl_gpu_desc gpu = thl_gpu_own_context();
    thl_lift *lift = assert_created(thl_lift_create_gpu(&(thl_lift_desc){}, &gpu, &last_error));
    solve_poses_at(lift, get_full_hand_over(&(thl_pose2){}, 1), 0);
    cr_assert(thl_native_get_current().handle == host_context &&
              count_gl_objects() == object_count);
    thl_lift_destroy(lift);
    cr_assert(thl_native_get_current().handle == host_context &&
              count_gl_objects() == object_count);
}

static void *run_update(void *lift) {
    return thl_lift_update(lift, (thl_time){}, nullptr) == THL_OK ? lift : nullptr;
}

Test(own_context, each_frame_may_run_on_another_thread) {
    thl_lift *lift = create_own_context_lift(nullptr, nullptr);
    for (int tick = 0; tick < 5; tick++) {
        hand_over_at_tick(lift, get_full_hand_over(&(thl_pose2){.x = tick}, 1), tick);
        pthread_t thread;
        void *updated = nullptr;
        cr_assert(pthread_create(&thread, nullptr, run_update, lift) == 0);
        cr_assert(pthread_join(thread, &updated) == 0 && updated);
        cr_assert(wait_for_batch(lift).poses[0].position[0] == (float)tick);
    }
}

Test(own_context, no_objects_are_exposed_to_the_hosts_context) {
    thl_lift *lift = create_own_context_lift(nullptr, nullptr);
    cr_assert(thl_lift_get_pose_buffer(lift) == 0);
    assert_rejected(thl_lift_bind_sampling(lift, 0, 0, &last_error), THL_ERROR_ARGUMENT,
                    "the game's context");
}

static int create_and_destroy(thl_allocator allocator) {
    thl_gpu_desc gpu = thl_gpu_own_context();
    gpu.check_driver = false;
    int failures = 0;
    thl_lift *lift =
        thl_lift_create_gpu(&(thl_lift_desc){.allocator = allocator}, &gpu, &last_error);
    check_out_of_memory(lift, &failures);
    thl_lift_destroy(lift);
    cr_assert(!thl_native_get_current().handle);
    return failures;
}

Test(own_context, any_allocation_can_fail) {
    fail_each_allocation(create_and_destroy);
}
