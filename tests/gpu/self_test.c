// The driver self-test on a correct driver. faulty_drivers.c covers incorrect ones.
#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sea_fixture.h"
#include "tests/support/tracking_allocator.h"

SUITE(self_test, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static constexpr int POSE_COUNT = 100;

static thl_lift *try_create_with_self_test(const thl_lift_desc *desc) {
    const thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    return thl_lift_create_gpu(desc, &gpu, &last_error);
}

Test(self_test, the_self_test_passes_at_every_size_and_runs_both_programs) {
    for (uint32_t size = THL_MIN_SEA_SIZE; size <= THL_MAX_SEA_SIZE; size *= 2) {
        spy.counts = (gl_counts){};
        register_lift(
            try_create_with_self_test(&(thl_lift_desc){.sea = create_sea(get_gale_desc(size, 1))}));
        cr_assert(spy.counts.ocean_dispatches > 0 && spy.counts.other_dispatches > 0);
        run_cleanups();
    }
    cr_assert(count_gl_objects() == 0);
}

Test(self_test, the_self_test_does_not_affect_objects_counters_or_results) {
    const thl_lift_desc desc = {.ground = create_harbour(0, 0), .sea = create_small_sea()};
    thl_lift *untested = create_gpu_lift(desc.ground, desc.sea, nullptr);
    const int object_count = count_gl_objects();
    thl_lift *tested = register_lift(try_create_with_self_test(&desc));
    cr_assert(count_gl_objects() == 2 * object_count);
    cr_assert(thl_lift_get_counters(tested).batches == 0);
    cr_assert(thl_lift_borrow(tested, &(thl_batch){}) == THL_NOT_READY);

    const thl_hand_over fleet = get_full_hand_over(create_harbour_poses(1, POSE_COUNT), POSE_COUNT);
    const thl_pose3 *poses[2] = {solve_poses_at(tested, fleet, 9),
                                 solve_poses_at(untested, fleet, 9)};
    cr_assert_arr_eq(poses[0], poses[1], POSE_COUNT * sizeof(thl_pose3));
    const thl_wave_texel *waves[2] = {read_waves(tested, desc.sea), read_waves(untested, desc.sea)};
    cr_assert_arr_eq(waves[0], waves[1], get_texel_count(desc.sea) * sizeof(thl_wave_texel));
}

Test(self_test, the_self_test_runs_without_a_sea_frame_poses_or_a_wait_budget) {
    thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    gpu.frame_poses = false;
    gpu.max_wait_seconds = 0;
    register_lift(thl_lift_create_gpu(&(thl_lift_desc){}, &gpu, &last_error));
    cr_assert(spy.counts.ocean_dispatches == 0 && spy.counts.other_dispatches > 0);
}

Test(self_test, a_gpu_that_hangs_in_the_self_test_is_rejected) {
    spy.is_hung = spy.delays_new_fences = true;
    assert_create_fails(try_create_with_self_test(&(thl_lift_desc){.sea = create_small_sea()}),
                        THL_ERROR_TIMEOUT, "did not finish");
    cr_assert(count_gl_objects() == 0);
}

static int create_and_destroy(thl_allocator allocator) {
    int failures = 0;
    thl_lift *lift = try_create_with_self_test(
        &(thl_lift_desc){.sea = create_small_sea(), .allocator = allocator});
    check_out_of_memory(lift, &failures);
    thl_lift_destroy(lift);
    return failures;
}

Test(self_test, a_failed_allocation_in_the_self_test_is_a_memory_error_and_leaks_nothing) {
    fail_each_allocation(create_and_destroy);
    cr_assert(count_gl_objects() == 0);
}
