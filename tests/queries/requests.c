#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"
#include "tests/support/tracking_allocator.h"

SUITE(requests, ON_CPU | ON_GL | ON_ZINK);

static constexpr int QUERY_COUNT = 100;

static thl_request create_mixed_request(uint32_t count, uint64_t tag) {
    return (thl_request){create_random_points(1, 100, QUERY_COUNT), count, THL_ASK_ALL,
                         create_random_rays(1, 40, QUERY_COUNT),    count, tag};
}

Test(requests, requests_are_answered_in_order_for_the_ground_and_time_of_submission) {
    thl_ground *ground = create_ground(2);
    thl_lift *lift = create_lift(ground, nullptr);
    uint32_t collected = 0;
    for (uint32_t tick = 0; tick < 20; tick++) {
        set_plane(ground, (thl_rect){-64, -64, 129, 129}, (plane){.height = tick / 4.0});
        hand_over_at_tick(lift, (thl_hand_over){}, tick);
        update_lift(lift, tick, 0.25F);
        const thl_request request = create_mixed_request(tick, 1000 + tick);
        assert_ok(thl_lift_query(lift, &request, &last_error));
        if (tick + 1 - collected < THL_MAX_REQUESTS) {
            continue;
        }
        assert_rejected(thl_lift_query(lift, &request, &last_error), THL_ERROR_BUSY,
                        "take_answers");
        for (; collected <= tick; collected++) {
            const thl_answers answers = wait_for_answers(lift);
            cr_assert(answers.tag == 1000 + collected && answers.point_count == collected &&
                      answers.hit_count == collected);
            cr_assert(answers.time.tick == (int64_t)collected - 1 &&
                      answers.time.fraction == 0.25F);
            for (uint32_t i = 0; i < collected; i++) {
                assert_near(answers.points[i].solid_height[0], collected / 4.0, 1e-5);
                assert_near(answers.hits[i].position[1], collected / 4.0, 1e-3);
            }
        }
        cr_assert(thl_lift_take_answers(lift, 0, &(thl_answers){}, nullptr) == THL_NOT_READY);
    }
    cr_assert(collected == 20);
}

Test(requests, borrowed_answers_stay_valid_after_later_requests) {
    thl_lift *lift = create_lift(create_harbour(0, 0), nullptr);
    step_lift_to(lift, (thl_hand_over){}, 0);
    thl_request request = {.points = &(thl_point){-60, 20}, .point_count = 1, .asks = THL_ASK_ALL};
    thl_answers borrowed;
    assert_ok(thl_lift_query(lift, &request, &last_error));
    assert_ok(thl_lift_take_answers(lift, 300, &borrowed, &last_error));
    request = create_mixed_request(QUERY_COUNT, 0);
    for (int i = 1; i < THL_MAX_REQUESTS; i++) {
        assert_ok(thl_lift_query(lift, &request, &last_error));
    }
    assert_rejected(thl_lift_query(lift, &request, &last_error), THL_ERROR_BUSY, "already");
    assert_near(borrowed.points->solid_height[0], HARBOUR_LAND_HEIGHT, 1e-6);
}

Test(requests, a_bad_point_or_ray_is_flagged_and_affects_no_other) {
    thl_lift *lift = create_lift(create_harbour(0, 0), create_small_sea());
    step_lift_to(lift, (thl_hand_over){}, 0);
    thl_point *points = create_random_points(1, 100, QUERY_COUNT);
    thl_ray *rays = create_random_rays(1, 100, QUERY_COUNT);
    const thl_point_answer *valid_answers = query_points(lift, points, QUERY_COUNT, THL_ASK_ALL);
    const thl_hit *valid_hits = cast_rays(lift, rays, QUERY_COUNT);
    const double bad_values[] = {NAN, INFINITY, -1e30, THL_MAX_COORDINATE + 1};
    for (size_t i = 0; i < THL_COUNT_OF(bad_values); i++) {
        points[10 * i].x = points[10 * i + 2].z = rays[10 * i].x = rays[10 * i + 2].z =
            bad_values[i];
        rays[10 * i + 4].y = rays[10 * i + 6].length = (float)bad_values[i];
    }
    rays[8].direction[0] = NAN;
    rays[18].direction[2] = INFINITY;
    memset(rays[28].direction, 0, sizeof rays->direction);
    rays[38].ignores = THL_HIT_INVALID;
    const thl_point_answer *answers = query_points(lift, points, QUERY_COUNT, THL_ASK_ALL);
    const thl_hit *hits = cast_rays(lift, rays, QUERY_COUNT);
    const thl_point_answer no_answer = {.flags = THL_POINT_INVALID};
    const thl_hit no_hit = {.kind = THL_HIT_INVALID};
    for (int n = 0; n < QUERY_COUNT; n++) {
        const bool bad_ray = n < 40 && n % 2 == 0;
        const thl_point_answer *answer = bad_ray && n % 10 <= 2 ? &no_answer : &valid_answers[n];
        const thl_hit *hit = bad_ray ? &no_hit : &valid_hits[n];
        cr_assert_arr_eq(&answers[n], answer, sizeof *answer, "point %d", n);
        cr_assert_arr_eq(&hits[n], hit, sizeof *hit, "ray %d", n);
    }
}

Test(requests, a_bad_request_is_rejected_and_queues_nothing) {
    thl_lift *lift = create_lift(nullptr, nullptr);
    cr_assert(thl_lift_query(lift, &(thl_request){}, nullptr) == THL_NOT_READY);
    step_lift_to(lift, (thl_hand_over){}, 0);
    const thl_point point = {};
    const struct {
        thl_request request;
        thl_status status;
        const char *cause;
    } cases[] = {
        {{.point_count = 1, .asks = 1}, THL_ERROR_ARGUMENT, "points"},
        {{.ray_count = 1}, THL_ERROR_ARGUMENT, "rays"},
        {{.points = &point, .point_count = 1}, THL_ERROR_ARGUMENT, "asks"},
        {{.asks = THL_ASK_ALL + 1}, THL_ERROR_ARGUMENT, "asks"},
        {{.point_count = THL_MAX_QUERIES + 1}, THL_ERROR_LIMIT, "points"},
        {{.ray_count = UINT32_MAX}, THL_ERROR_LIMIT, "rays"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        assert_rejected(thl_lift_query(lift, &cases[i].request, &last_error), cases[i].status,
                        cases[i].cause);
    }
    thl_answers answers;
    assert_rejected(thl_lift_query(lift, nullptr, &last_error), THL_ERROR_ARGUMENT, "request");
    assert_rejected(thl_lift_take_answers(lift, NAN, &answers, &last_error), THL_ERROR_ARGUMENT,
                    "seconds");
    assert_rejected(thl_lift_take_answers(lift, 0, nullptr, &last_error), THL_ERROR_ARGUMENT,
                    "answers");
    cr_assert(thl_lift_take_answers(lift, 1, &answers, nullptr) == THL_NOT_READY);
}

Test(requests, steady_state_requests_allocate_nothing) {
    tracking_allocator tracker = {};
    thl_lift *lift = assert_created(try_create_lift(&(thl_lift_desc){
        create_harbour(0, 0), create_small_sea(), get_allocator_callbacks(&tracker)}));
    const thl_request request = create_mixed_request(QUERY_COUNT, 0);
    for (int64_t tick = 0; tick < 10; tick++) {
        if (tick == 5) {
            tracker.request_count = 0;
            spy.counts = (gl_counts){};
        }
        step_lift_to(lift, (thl_hand_over){}, tick);
        assert_ok(thl_lift_query(lift, &request, &last_error));
        wait_for_answers(lift);
    }
    cr_assert(tracker.request_count == 0 && spy.counts.storage_requests == 0);
    thl_lift_destroy(lift);
}

static int query_open_sea(thl_allocator allocator) {
    int failures = 0;
    thl_lift *lift = try_create_lift(&(thl_lift_desc){.allocator = allocator});
    if (!check_out_of_memory(lift, &failures)) {
        const thl_request request = create_mixed_request(QUERY_COUNT, 7);
        while (
            check_out_of_memory(thl_lift_hand_over(lift, &(thl_hand_over){}, &last_error) == THL_OK,
                                &failures) ||
            check_out_of_memory(thl_lift_update(lift, (thl_time){}, &last_error) == THL_OK,
                                &failures) ||
            check_out_of_memory(thl_lift_query(lift, &request, &last_error) == THL_OK, &failures)) {
        }
        cr_assert(wait_for_answers(lift).hits[QUERY_COUNT - 1].kind == THL_HIT_WATER);
        cr_assert(thl_lift_take_answers(lift, 0, &(thl_answers){}, nullptr) == THL_NOT_READY);
    }
    thl_lift_destroy(lift);
    return failures;
}

Test(requests, a_request_that_runs_out_of_memory_can_be_retried) {
    fail_each_allocation(query_open_sea);
}
