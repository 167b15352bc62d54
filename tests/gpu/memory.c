#include "sim/core/error.h"
#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"
#include "tests/support/tracking_allocator.h"

#include <limits.h>

SUITE(memory, ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 300;

Test(memory, the_default_ocean_uses_at_most_40_mb) {
    const thl_sea *sea = create_sea(thl_sea_defaults());
    step_lift_to(create_gpu_lift(nullptr, sea, nullptr), (thl_hand_over){}, 0);
    cr_assert(spy.counts.storage_bytes > get_texel_count(sea));
    expect_within("the default ocean, MB", (double)spy.counts.storage_bytes / 1e6, 40);
}

Test(memory, creation_without_gpu_storage_fails_and_leaks_no_objects) {
    const thl_lift_desc desc = {.sea = create_small_sea()};
    thl_lift_destroy(assert_created(try_create_lift(&desc)));
    const int requests = spy.counts.storage_requests;
    for (spy.failing_storage_request = 1; spy.failing_storage_request <= requests;
         spy.failing_storage_request++) {
        spy.counts = (gl_counts){};
        assert_create_fails(try_create_lift(&desc), THL_ERROR_MEMORY, "GPU memory");
    }
    cr_assert(requests > 0 && count_gl_objects() == 0);
}

/// Grows the fleet, the types and the map in one update, whose storage request number
/// `failing_request` fails. Returns whether the update made that many requests.
static bool grow_with_failing_request(int failing_request) {
    thl_ground *ground = create_harbour(0, 0);
    thl_lift *lift = create_gpu_lift(ground, nullptr, nullptr);
    const thl_hand_over fleet = get_full_hand_over(create_harbour_poses(1, POSE_COUNT), POSE_COUNT);
    step_lift_to(lift,
                 (thl_hand_over){
                     .types = fleet.types, .type_count = 1, .poses = fleet.poses, .pose_count = 10},
                 0);
    const thl_pose3 *last_frame = read_frame_poses(lift);

    set_plane(ground, (thl_rect){128, 0, 600, 2}, (plane){.height = 1});
    build_deck(ground, (thl_rect){128, 0, 600, 1}, THL_DECK_OPEN, 5, 5);
    hand_over_at_tick(lift, fleet, 1);
    spy.failing_storage_request = spy.counts.storage_requests + failing_request;
    int failures = 0;
    while (check_out_of_memory(thl_lift_update(lift, (thl_time){1, 0}, &last_error) == THL_OK,
                               &failures)) {
        cr_assert_arr_eq(read_frame_poses(lift), last_frame, 10 * sizeof *last_frame, "request %d",
                         failing_request);
    }
    spy.failing_storage_request = 0;
    const thl_pose3 *expected = solve_poses_at(create_reference_lift(ground, nullptr), fleet, 1);
    cr_assert(measure_pose_error(wait_for_batch(lift).poses, expected, POSE_COUNT).metres <=
              SOLID_TOLERANCE.metres);
    run_cleanups();
    return failures > 0;
}

Test(memory, an_update_without_gpu_storage_keeps_the_last_frame_and_can_be_retried) {
    int failing_request = 1;
    while (grow_with_failing_request(failing_request)) {
        failing_request++;
    }
    cr_assert(failing_request > 1);
    cr_assert(count_gl_objects() == 0);
}

/// Buffer mappings and fences also allocate driver memory.
static int calls_until_failure;

static void *GLAD_API_PTR map_or_fail(GLuint buffer, GLintptr start, GLsizeiptr size,
                                      GLbitfield access) {
    return calls_until_failure-- ? get_test_gl()->MapNamedBufferRange(buffer, start, size, access)
                                 : nullptr;
}

static GLsync GLAD_API_PTR create_fence_or_fail(GLenum condition, GLbitfield flags) {
    return calls_until_failure-- ? ((PFNGLFENCESYNCPROC)spy_loader("glFenceSync"))(condition, flags)
                                 : nullptr;
}

static thl_gl_function failing_loader(const char *name) {
    static const gl_wrapper WRAPPERS[] = {{"glMapNamedBufferRange", (thl_gl_function)map_or_fail},
                                          {"glFenceSync", (thl_gl_function)create_fence_or_fail}};
    return load_wrapped(name, WRAPPERS, THL_COUNT_OF(WRAPPERS), spy_loader);
}

static thl_status run_all_operations(thl_lift *lift) {
    const thl_hand_over fleet = get_full_hand_over(create_harbour_poses(1, 8), 8);
    const thl_request request = {create_random_points(1, 50, 2), 2, THL_ASK_ALL,
                                 create_random_rays(1, 50, 2),   2, 0};
    THL_TRY(thl_lift_hand_over(lift, &fleet, &last_error));
    THL_TRY(thl_lift_update(lift, (thl_time){}, &last_error));
    THL_TRY(thl_lift_collect(lift, 300, &last_error));
    THL_TRY(thl_lift_query(lift, &request, &last_error));
    THL_TRY(thl_lift_take_answers(lift, 300, &(thl_answers){}, &last_error));
    return thl_lift_read_frame(lift, &(thl_frame_pose){}, 1, &last_error);
}

/// Creates, uses and destroys a lift with every option. Returns whether a call failed. After a
/// memory error the lift must still work; after a failed fence it must only be destroyed cleanly.
static bool run_lift_lifecycle(const thl_lift_desc *desc) {
    thl_gpu_desc gpu = thl_gpu_defaults(failing_loader);
    gpu.wave_mips = gpu.time_passes = gpu.spread_ocean = true;
    gpu.check_driver = false;
    thl_lift *lift = thl_lift_create_gpu(desc, &gpu, &last_error);
    const thl_status status = lift ? run_all_operations(lift) : last_error.status;
    cr_assert(status == THL_OK || status == THL_ERROR_MEMORY || status == THL_ERROR_DEVICE);
    if (lift && status == THL_ERROR_MEMORY) {
        assert_ok(run_all_operations(lift));
    }
    thl_lift_destroy(lift);
    cr_assert(count_gl_objects() == 0);
    return status != THL_OK;
}

Test(memory, any_storage_request_mapping_or_fence_can_fail) {
    const thl_lift_desc desc = {.ground = create_harbour(0, 0),
                                .sea = create_sea(get_gale_desc(THL_MIN_SEA_SIZE, 1))};
    calls_until_failure = INT_MAX;
    cr_assert(!run_lift_lifecycle(&desc));
    const int storage_count = spy.counts.storage_requests;
    const int other_count = INT_MAX - calls_until_failure;
    for (int i = 0; i < storage_count + other_count; i++) {
        spy.failing_storage_request = i < storage_count ? spy.counts.storage_requests + 1 + i : 0;
        calls_until_failure = i < storage_count ? INT_MAX : i - storage_count;
        cr_assert(run_lift_lifecycle(&desc), "failure %d was not reported", i);
    }
    cr_log_info("%d storages, %d mappings and fences", storage_count, other_count);
}

Test(memory, a_vehicle_that_moves_every_tick_uses_at_most_230_bytes) {
    const uint32_t count = 50000;
    tracking_allocator tracker = {};
    thl_lift *lift = assert_created(
        try_create_lift(&(thl_lift_desc){.allocator = get_allocator_callbacks(&tracker)}));
    const size_t before = tracker.live_bytes + spy.counts.storage_bytes;
    const thl_hand_over fleet =
        get_full_hand_over(create_random_poses(1, TRUCK, 100, count), count);
    for (int64_t tick = 0; tick < 6; tick++) {
        step_lift_to(lift, fleet, tick);
    }
    const size_t bytes = tracker.live_bytes + spy.counts.storage_bytes - before;
    expect_within("bytes per vehicle", (double)bytes / count, 230);
    thl_lift_destroy(lift);
}
