// Logging, GPU timers, debug groups and object labels.
#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

SUITE(debug_tools, ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 50;
static constexpr int MAX_NAMES = 1000;
static constexpr int OCEAN_NANOSECONDS = 1000000;
static constexpr int OTHER_NANOSECONDS = 1000;

/// Software drivers return no useful timestamps, so this fake clock is derived from the spy's
/// dispatch and texel counts.
static struct {
    GLuint64 stamps[MAX_NAMES];
    bool is_behind;
    int stamps_taken;
} gpu_clock;

static const char *group_trace = "";
static int group_depth;

static void GLAD_API_PTR query_counter(GLuint query, GLenum target) {
    get_test_gl()->QueryCounter(query, target);
    gpu_clock.stamps_taken++;
    gpu_clock.stamps[query] = (GLuint64)spy.counts.ocean_dispatches * OCEAN_NANOSECONDS +
                              (GLuint64)spy.counts.other_dispatches * OTHER_NANOSECONDS +
                              spy.counts.uploaded_texels;
}

static void GLAD_API_PTR get_query(GLuint query, GLenum parameter, GLuint64 *value) {
    cr_assert(parameter == GL_QUERY_RESULT_AVAILABLE || !gpu_clock.is_behind,
              "reading this result would block");
    *value = parameter == GL_QUERY_RESULT ? gpu_clock.stamps[query] : !gpu_clock.is_behind;
}

static void GLAD_API_PTR push_group(GLenum source, GLuint id, GLsizei length, const GLchar *name) {
    get_test_gl()->PushDebugGroup(source, id, length, name);
    group_trace = format_text("%s[%s", group_trace, name);
    group_depth++;
}

static void GLAD_API_PTR pop_group(void) {
    get_test_gl()->PopDebugGroup();
    group_trace = format_text("%s]", group_trace);
    group_depth--;
}

static thl_gl_function tools_loader(const char *name) {
    static const gl_wrapper WRAPPERS[] = {
        {"glGetQueryObjectui64v", (thl_gl_function)get_query},
        {"glPopDebugGroup", (thl_gl_function)pop_group},
        {"glPushDebugGroup", (thl_gl_function)push_group},
        {"glQueryCounter", (thl_gl_function)query_counter},
    };
    return load_wrapped(name, WRAPPERS, THL_COUNT_OF(WRAPPERS), spy_loader);
}

static thl_lift *create_timed_lift(void) {
    thl_gpu_desc gpu = thl_gpu_defaults(tools_loader);
    gpu.time_passes = true;
    thl_lift *lift = create_gpu_lift(create_harbour(0, 0), create_small_sea(), &gpu);
    spy.counts = (gl_counts){};
    return lift;
}

/// Each tick has a batch, a frame and a point query.
static void run_lift_ticks(thl_lift *lift, int64_t first_tick, int64_t ticks) {
    for (int64_t tick = first_tick; tick < first_tick + ticks; tick++) {
        step_lift_to(lift, get_full_hand_over(create_harbour_poses(1, POSE_COUNT), POSE_COUNT),
                     tick);
        query_points(lift, &(thl_point){}, 1, THL_ASK_ALL);
    }
}

Test(debug_tools, every_dispatch_and_upload_is_timed_in_its_own_pass) {
    const uint64_t ticks = 40;
    thl_lift *lift = create_timed_lift();
    run_lift_ticks(lift, 0, (int64_t)ticks);
    update_lift(lift, (int64_t)ticks - 1, 1);
    const thl_gpu_times times = thl_lift_get_gpu_times(lift);
    cr_assert(times.nanoseconds[THL_GPU_PASS_GROUND] == spy.counts.uploaded_texels);
    cr_assert(times.nanoseconds[THL_GPU_PASS_OCEAN] ==
              (uint64_t)spy.counts.ocean_dispatches * OCEAN_NANOSECONDS);
    for (int pass = THL_GPU_PASS_BATCH; pass <= THL_GPU_PASS_QUERIES; pass++) {
        cr_assert(times.nanoseconds[pass] == ticks * OTHER_NANOSECONDS, "pass %d", pass);
    }
    cr_assert(times.untimed_passes == 0 && spy.counts.waits == (int)ticks);
}

Test(debug_tools, timing_never_blocks_on_a_slow_gpu_and_counts_untimed_passes) {
    thl_lift *lift = create_timed_lift();
    gpu_clock.is_behind = true;
    run_lift_ticks(lift, 0, 20);
    const thl_gpu_times behind = thl_lift_get_gpu_times(lift);
    // Five passes per tick, and one ground upload.
    cr_assert(behind.untimed_passes == 20 * 5 + 1 - 64 &&
              behind.nanoseconds[THL_GPU_PASS_BATCH] == 0);
    gpu_clock.is_behind = false;
    run_lift_ticks(lift, 20, 20);
    const thl_gpu_times caught_up = thl_lift_get_gpu_times(lift);
    cr_assert(caught_up.untimed_passes == behind.untimed_passes);
    cr_assert(caught_up.nanoseconds[THL_GPU_PASS_BATCH] > (uint64_t)20 * OTHER_NANOSECONDS);
}

Test(debug_tools, by_default_there_are_no_timers_and_no_groups) {
    const thl_gpu_desc gpu = thl_gpu_defaults(tools_loader);
    run_lift_ticks(create_gpu_lift(nullptr, create_small_sea(), &gpu), 0, 2);
    cr_assert(gpu_clock.stamps_taken == 0 && !*group_trace);
    cr_assert(thl_lift_get_gpu_times(create_reference_lift(nullptr, nullptr)).untimed_passes == 0);
}

static void expect_open_group(void) {
    cr_expect(group_depth > 0);
}

Test(debug_tools, groups_name_the_passes_and_are_closed_after_a_failure) {
    thl_gpu_desc gpu = thl_gpu_defaults(tools_loader);
    gpu.debug_groups = true;
    const thl_lift_desc desc = {.ground = create_harbour(0, 0), .sea = create_small_sea()};
    thl_lift *lift = register_lift(thl_lift_create_gpu(&desc, &gpu, &last_error));
    hand_over_at_tick(lift, (thl_hand_over){}, 0);
    spy.failing_storage_request = spy.counts.storage_requests + 1;
    cr_assert(thl_lift_update(lift, (thl_time){}, nullptr) == THL_ERROR_MEMORY);
    cr_assert_str_eq(group_trace, "[tidehaul: start-up check][tidehaul: ground]");

    run_lift_ticks(lift, 0, 5);
    group_trace = "";
    spy.before_work = expect_open_group;
    run_lift_ticks(lift, 5, 1);
    cr_assert_str_eq(group_trace, "[tidehaul: ocean][tidehaul: batch poses][tidehaul: frame poses]"
                                  "[tidehaul: ocean][tidehaul: queries]");
}

Test(debug_tools, every_object_has_a_label_even_after_reallocation) {
    thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    gpu.wave_mips = true;
    thl_lift *lift = create_gpu_lift(create_harbour(0, 0), create_small_sea(), &gpu);
    step_lift_to(lift, get_full_hand_over(&(thl_pose2){}, 1), 0);
    run_lift_ticks(lift, 1, 2);
    const int labelled_count = count_labelled_gl_objects();
    cr_assert(labelled_count > 0 && labelled_count == count_gl_objects());
}

static void append_line(void *user, thl_log_level level, const char *message) {
    const char **lines = user;
    *lines = format_text("%s%s: %s\n", *lines, level == THL_LOG_INFO ? "info" : "warning", message);
}

Test(debug_tools, each_lift_logs_its_driver_and_its_waits_to_its_own_logger) {
    const char *lines[2] = {"", ""};
    thl_lift *lifts[2];
    for (int i = 0; i < 2; i++) {
        thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
        gpu.log = (thl_logger){append_line, &lines[i]};
        lifts[i] = register_lift(thl_lift_create_gpu(&(thl_lift_desc){}, &gpu, &last_error));
        cr_assert(strstr(lines[i], format_text("info: the lift runs on %s",
                                               get_test_gl()->GetString(GL_RENDERER))));
        cr_assert(strstr(lines[i], "passed the start-up check"));
        lines[i] = "";
    }
    run_lift_ticks(lifts[0], 0, 10);
    spy.delays_new_fences = true;
    for (int64_t tick = 0; thl_lift_get_counters(lifts[1]).ring_waits < 7; tick++) {
        step_lift_to(lifts[1], (thl_hand_over){}, tick);
    }
    cr_assert_str_empty(lines[0]);
    cr_assert(strstr(lines[1], "warning: an update waits") && strstr(lines[1], "(wait 4)") &&
                  !strstr(lines[1], "(wait 5)"),
              "%s", lines[1]);
}

Test(debug_tools, counters_count_poses_points_and_rays) {
    thl_lift *lift = create_gpu_lift(nullptr, nullptr, nullptr);
    run_lift_ticks(lift, 0, 3);
    cast_rays(lift, create_random_rays(1, 10, 7), 7);
    const thl_lift_counters counters = thl_lift_get_counters(lift);
    cr_assert(counters.poses == (uint64_t)3 * POSE_COUNT && counters.points == 3 &&
              counters.rays == 7);
}
