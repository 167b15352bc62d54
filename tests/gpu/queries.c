#include "tests/support/queries.h"
#include "shaders/bindings.h"
#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sea_fixture.h"

SUITE(queries, ON_GL | ON_ZINK);

static constexpr int QUERY_COUNT = 5000;

static const thl_ray DOWNWARD_RAY = {.y = 9, .direction = {0, -1, 0}, .length = 20};

Test(queries, answers_and_hits_match_the_reference) {
    const thl_ground *ground = create_harbour(0, 0);
    const thl_sea *sea = create_sea(get_gale_desc(256, 3));
    thl_lift *lifts[2] = {create_gpu_lift(ground, sea, nullptr),
                          create_reference_lift(ground, sea)};
    const thl_request request = {
        create_random_points(1, 160, QUERY_COUNT), QUERY_COUNT, THL_ASK_ALL,
        create_random_rays(2, 160, QUERY_COUNT),   QUERY_COUNT, 0};
    thl_answers answers[2];
    for (int i = 0; i < 2; i++) {
        hand_over_at_tick(lifts[i], (thl_hand_over){}, 31);
        update_lift(lifts[i], 31, 0.6F);
        assert_ok(thl_lift_query(lifts[i], &request, &last_error));
        answers[i] = wait_for_answers(lifts[i]);
    }
    double height_error = 0;
    double normal_error = 0;
    double velocity_error = 0;
    double solid_error = 0;
    double *water_hit_errors = allocate_scratch(QUERY_COUNT, sizeof *water_hit_errors);
    size_t water_hits = 0;
    for (int n = 0; n < QUERY_COUNT; n++) {
        const thl_point_answer *a = &answers[0].points[n];
        const thl_point_answer *b = &answers[1].points[n];
        cr_assert(a->flags == b->flags);
        height_error = max_abs(height_error, a->water_height - b->water_height);
        normal_error = max_abs(normal_error, get_distance_3d(a->water_normal, b->water_normal));
        velocity_error =
            max_abs(velocity_error, get_distance_3d(a->water_velocity, b->water_velocity));
        solid_error = max_abs(max_abs(solid_error, a->solid_height[0] - b->solid_height[0]),
                              a->solid_height[1] - b->solid_height[1]);
        const thl_hit *hit = &answers[0].hits[n];
        const thl_hit *expected = &answers[1].hits[n];
        const double distance = get_distance_3d(hit->position, expected->position);
        if ((hit->kind | expected->kind) & THL_HIT_WATER) {
            water_hit_errors[water_hits++] = distance;
        } else {
            cr_assert(hit->kind == expected->kind);
            solid_error = max_abs(solid_error, distance);
            normal_error = max_abs(normal_error, get_distance_3d(hit->normal, expected->normal));
        }
    }
    cr_assert(water_hits > QUERY_COUNT / 4 && water_hits < QUERY_COUNT * 3 / 4);
    expect_within("water height", height_error, get_floating_tolerance(sea).metres);
    expect_within("normal, radians", normal_error, 0.02);
    expect_within("velocity", velocity_error, 0.1);
    expect_within("solid heights and hits", solid_error, SOLID_TOLERANCE.metres);
    // A ray that grazes a crest on one back end may pass it on the other.
    expect_within("hits on water, p99", compute_percentile(water_hit_errors, water_hits, 0.99),
                  get_floating_tolerance(sea).metres);
}

Test(queries, delayed_fences_delay_answers_in_order_without_blocking) {
    thl_lift *lift = create_gpu_lift(nullptr, nullptr, nullptr);
    step_lift_to(lift, (thl_hand_over){}, 0);
    for (int delayed = 1; delayed <= THL_MAX_REQUESTS; delayed++) {
        spy = (gl_spy){.delays_new_fences = true};
        thl_answers answers;
        for (int i = 0; i < delayed; i++) {
            const thl_request request = {.rays = &DOWNWARD_RAY, .ray_count = 1, .tag = (uint64_t)i};
            assert_ok(thl_lift_query(lift, &request, &last_error));
        }
        for (int i = 0; i < delayed; i++) {
            cr_assert(thl_lift_take_answers(lift, 0, &answers, nullptr) == THL_NOT_READY &&
                      !answers.hits);
            spy.delayed_fence_count--;
            assert_ok(thl_lift_take_answers(lift, 0, &answers, &last_error));
            cr_assert(answers.tag == (uint64_t)i && answers.hits->kind == THL_HIT_WATER);
        }
        cr_assert(thl_lift_take_answers(lift, 0, &answers, nullptr) == THL_NOT_READY);
        cr_assert(spy.counts.waits == 0 && spy.counts.polls_before_flush == 0);
        cr_assert(spy.counts.other_dispatches == delayed);
    }
}

Test(queries, uncollected_requests_block_no_poses_and_leak_no_objects) {
    thl_lift *lift = create_gpu_lift(nullptr, nullptr, nullptr);
    for (int64_t tick = 0; tick < 10; tick++) {
        solve_poses_at(lift, get_full_hand_over(&(thl_pose2){}, 1), tick);
        const thl_status status =
            thl_lift_query(lift, &(thl_request){.rays = &DOWNWARD_RAY, .ray_count = 1}, nullptr);
        cr_assert(status == (tick < THL_MAX_REQUESTS ? THL_OK : THL_ERROR_BUSY));
    }
    run_cleanups();
    cr_assert(count_gl_objects() == 0);
}

Test(queries, a_query_without_gpu_storage_can_be_retried) {
    for (int failing_request = 1; failing_request <= 2; failing_request++) {
        thl_lift *lift = create_gpu_lift(nullptr, nullptr, nullptr);
        step_lift_to(lift, (thl_hand_over){}, 0);
        spy.failing_storage_request = spy.counts.storage_requests + failing_request;
        assert_rejected(thl_lift_query(lift, &(thl_request){.rays = &DOWNWARD_RAY, .ray_count = 1},
                                       &last_error),
                        THL_ERROR_MEMORY, "GPU memory");
        assert_near(cast_rays(lift, &DOWNWARD_RAY, 1)->distance, DOWNWARD_RAY.y, 1e-4);
    }
}

static uint32_t unflushed_invocation_count, max_submission_invocation_count;

static void GLAD_API_PTR count_invocations(GLuint x, GLuint y, GLuint z) {
    unflushed_invocation_count += x * y * z * THL_QUERIES_GROUP_SIZE;
    get_test_gl()->DispatchCompute(x, y, z);
}

static void GLAD_API_PTR end_submission(void) {
    max_submission_invocation_count =
        THL_MAX(max_submission_invocation_count, unflushed_invocation_count);
    unflushed_invocation_count = 0;
    get_test_gl()->Flush();
}

static thl_gl_function load_with_submission_counts(const char *name) {
    static const gl_wrapper WRAPPERS[] = {
        {"glDispatchCompute", (thl_gl_function)count_invocations},
        {"glFlush", (thl_gl_function)end_submission},
    };
    return load_wrapped(name, WRAPPERS, THL_COUNT_OF(WRAPPERS), spy_loader);
}

static thl_lift *create_lift_with_submission_counts(const thl_ground *ground) {
    const thl_gpu_desc gpu = thl_gpu_defaults(load_with_submission_counts);
    thl_lift *lift = create_gpu_lift(ground, nullptr, &gpu);
    step_lift_to(lift, (thl_hand_over){}, 0);
    max_submission_invocation_count = 0;
    return lift;
}

/// Casts `count` copies of `ray`, each from its own height, at still water. Returns the most
/// invocations in one submission.
static uint32_t measure_ray_submissions(thl_ray ray, uint32_t count) {
    thl_lift *lift = create_lift_with_submission_counts(nullptr);
    thl_ray *rays = allocate_scratch(count, sizeof *rays);
    for (uint32_t i = 0; i < count; i++) {
        rays[i] = ray;
        rays[i].y = 1 + (float)(i % 997) / 100;
    }
    const thl_hit *hits = cast_rays(lift, rays, count);
    uint32_t mismatch_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        mismatch_count += fabsf(hits[i].distance * ray.direction[1] + rays[i].y) < 1e-3F ? 0 : 1;
    }
    cr_expect(mismatch_count == 0, "%u hits are wrong", mismatch_count);
    return max_submission_invocation_count;
}

Test(queries, rays_are_split_into_submissions_by_their_worst_case_cost) {
    cr_expect(measure_ray_submissions(DOWNWARD_RAY, THL_MAX_QUERIES) <= THL_MAX_QUERIES / 4);
    const thl_ray long_ray = {.direction = {0.8F, -0.6F, 0}, .length = THL_MAX_RAY_TILES};
    cr_expect(measure_ray_submissions(long_ray, 100'000) <= 30'000);
    cr_expect(measure_ray_submissions(DOWNWARD_RAY, 100'000) >= 100'000, "short rays were split");
}

Test(queries, points_are_split_into_submissions) {
    constexpr int PERIOD = 997;
    thl_lift *lift = create_lift_with_submission_counts(create_harbour(0, 0));
    const thl_point *pattern = create_random_points(1, 160, PERIOD);
    const thl_point_answer *expected = query_points(lift, pattern, PERIOD, THL_ASK_SOLID_HEIGHT);
    thl_point *points = allocate_scratch(THL_MAX_QUERIES, sizeof *points);
    for (uint32_t i = 0; i < THL_MAX_QUERIES; i++) {
        points[i] = pattern[i % PERIOD];
    }
    const thl_point_answer *actual =
        query_points(lift, points, THL_MAX_QUERIES, THL_ASK_SOLID_HEIGHT);
    uint32_t mismatch_count = 0;
    for (uint32_t i = 0; i < THL_MAX_QUERIES; i++) {
        mismatch_count += actual[i].solid_height[0] != expected[i % PERIOD].solid_height[0];
    }
    cr_expect(mismatch_count == 0, "%u answers are wrong", mismatch_count);
    cr_expect(max_submission_invocation_count <= THL_MAX_QUERIES / 4);
}
