// The GPU back end in a host context with non-default state.
#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/host_gl_state.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

SUITE(host_state, ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 200;

typedef struct results {
    const thl_pose3 *batch, *frame;
    const thl_wave_texel *waves;
    const thl_point_answer *answers;
    const thl_hit *hits;
} results;

/// Creates, updates, reads and queries a lift.
static void run_all_operations(const thl_sea *sea, bool restore_state, results *output) {
    thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    gpu.restore_state = restore_state;
    thl_lift *lift = create_gpu_lift(create_harbour(0, 0), sea, &gpu);
    spy.counts = (gl_counts){};
    output->batch = solve_poses_at(
        lift, get_full_hand_over(create_harbour_poses(1, POSE_COUNT), POSE_COUNT), 4);
    output->frame = read_frame_poses(lift);
    output->waves = read_waves(lift, sea);
    output->answers =
        query_points(lift, create_random_points(1, 100, POSE_COUNT), POSE_COUNT, THL_ASK_ALL);
    output->hits = cast_rays(lift, create_random_rays(1, 100, POSE_COUNT), POSE_COUNT);
}

static void compare_with_clean_context(bool restore_state) {
    const GladGLContext *gl = get_test_gl();
    const thl_sea *sea = create_small_sea();
    results *clean = allocate_scratch(2, sizeof *clean);
    results *modified = &clean[1];
    const gl_state *defaults = capture_gl_state(gl);
    run_all_operations(sea, true, clean);
    expect_gl_state(defaults);

    set_unusual_gl_state(gl);
    const gl_state *before = capture_gl_state(gl);
    run_all_operations(sea, restore_state, modified);
    cr_assert((spy.counts.state_queries > 0) == restore_state);
    if (restore_state) {
        expect_gl_state(before);
    }

    cr_expect_arr_eq(modified->batch, clean->batch, POSE_COUNT * sizeof(thl_pose3));
    cr_expect_arr_eq(modified->frame, clean->frame, POSE_COUNT * sizeof(thl_pose3));
    cr_expect_arr_eq(modified->waves, clean->waves, get_texel_count(sea) * sizeof(thl_wave_texel));
    cr_expect_arr_eq(modified->answers, clean->answers, POSE_COUNT * sizeof(thl_point_answer));
    cr_expect_arr_eq(modified->hits, clean->hits, POSE_COUNT * sizeof(thl_hit));
}

Test(host_state, non_default_state_changes_no_result_and_is_restored) {
    compare_with_clean_context(true);
}

Test(host_state, without_restore_state_nothing_is_queried_and_results_are_the_same) {
    compare_with_clean_context(false);
}

Test(host_state, the_self_test_timers_debug_groups_and_mips_also_restore_state) {
    const GladGLContext *gl = get_test_gl();
    set_unusual_gl_state(gl);
    const gl_state *before = capture_gl_state(gl);
    thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    gpu.time_passes = gpu.debug_groups = gpu.wave_mips = true;
    const thl_lift_desc desc = {.ground = create_harbour(0, 0), .sea = create_small_sea()};
    thl_lift *lift = assert_created(thl_lift_create_gpu(&desc, &gpu, &last_error));
    expect_gl_state(before);
    // There are more passes than timer queries, so some go untimed unless the results can be read.
    for (int64_t tick = 0; tick < 30; tick++) {
        solve_poses_at(lift, get_full_hand_over(create_harbour_poses(1, POSE_COUNT), POSE_COUNT),
                       tick);
    }
    cr_expect(thl_lift_get_gpu_times(lift).untimed_passes == 0);
    thl_lift_destroy(lift);
    expect_gl_state(before);
}

Test(host_state, a_current_program_flagged_for_deletion_is_restored) {
    const GladGLContext *gl = get_test_gl();
    gl->DeleteProgram(bind_host_program(gl));
    const gl_state *before = capture_gl_state(gl);
    step_lift_to(create_gpu_lift(nullptr, nullptr, nullptr), get_full_hand_over(&(thl_pose2){}, 1),
                 0);
    expect_gl_state(before);
}

Test(host_state, the_hosts_error_flag_is_preserved) {
    const GladGLContext *gl = get_test_gl();
    gl->Disable(GL_DEBUG_OUTPUT);
    gl->DepthFunc(GL_TEXTURE_2D);
    gl->Enable(GL_DEBUG_OUTPUT);
    step_lift_to(create_gpu_lift(create_harbour(0, 0), nullptr, nullptr),
                 get_full_hand_over(&(thl_pose2){}, 1), 0);
    cr_assert(gl->GetError() == GL_INVALID_ENUM);
}

Test(host_state, a_steady_state_tick_makes_few_state_queries) {
    thl_lift *lift = create_gpu_lift(create_harbour(0, 0), create_small_sea(), nullptr);
    for (int64_t tick = 0; tick < 3; tick++) {
        spy.counts = (gl_counts){};
        step_lift_to(lift, get_full_hand_over(&(thl_pose2){}, 1), tick);
    }
    expect_within("glGet calls", spy.counts.state_queries, 19);
}
