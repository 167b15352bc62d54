// Many trains over long simulated times.
#include "examples/scenes/rail_grid.h"
#include "tests/support/fleet_fixture.h"
#include "tests/support/rail_fixture.h"
#include "tests/support/task_system.h"
#include "tests/support/tracking_allocator.h"

SUITE(large_network, ON_CPU);

static rail_fixture *create_rail_grid(thl_world_desc desc, uint32_t train_count) {
    rail_fixture *fixture =
        attach_rail_fixture(adopt_world(assert_created(thl_world_create(&desc, &last_error))));
    assert_ok(rail_grid_build(
        fixture->world, (rail_grid_desc){train_count, RAIL_GRID_LOCAL_RADIUS, 2}, &last_error));
    return fixture;
}

Test(large_network, two_hundred_trains_run_for_an_hour_with_no_collision_and_no_lost_reservation) {
    constexpr int TRAIN_COUNT = 200;
    const int minutes = IS_SANITIZED ? 15 : 60;
    rail_fixture *fixture = create_rail_grid(get_test_world_desc(), TRAIN_COUNT);
    // Two trains need several times this long to pass through each other, so no collision is
    // missed.
    fixture->check_interval = 5;
    run_rail_ticks(fixture, 600 * minutes);
    uint32_t stop_count = 0;
    double min_distance = INFINITY;
    for (const train_record *train = fixture->trains; train < fixture->trains + TRAIN_COUNT;
         train++) {
        stop_count += train->event_counts[THL_TRAIN_EVENT_ARRIVED] +
                      train->event_counts[THL_TRAIN_EVENT_PASSED];
        min_distance = fmin(min_distance, train->distance_driven);
        cr_assert(!train->event_counts[THL_TRAIN_EVENT_DEADLOCKED] &&
                  !train->event_counts[THL_TRAIN_EVENT_UNREACHABLE]);
        assert_ok(thl_world_remove_train(fixture->world, train->handle, &last_error));
    }
    cr_log_info("%u stops; the minimum distance driven was %.0f m; %u near pairs", stop_count,
                min_distance, fixture->near_pair_count);
    cr_assert_gt(min_distance, 200 * minutes);
    cr_assert_gt(stop_count, (uint32_t)(TRAIN_COUNT * minutes / 15));
    cr_assert_gt(fixture->near_pair_count, (uint32_t)(1000 * minutes));
    cr_assert_eq(count_reserved_pieces(fixture), 0);
}

Test(large_network, any_number_of_workers_gives_the_same_hash) {
    uint64_t hashes[2];
    task_system schedulers[2] = {{.thread_count = 1}, {.thread_count = 3, .reversed = true}};
    for (int i = 0; i < 2; i++) {
        thl_world_desc desc = get_test_world_desc();
        desc.tasks = get_task_callbacks(&schedulers[i]);
        rail_fixture *fixture = create_rail_grid(desc, 300);
        run_ticks(fixture->traffic, 150);
        hashes[i] = thl_world_hash(fixture->world);
    }
    cr_assert_eq(schedulers[1].max_task_count, 2);
    cr_assert_eq(hashes[0], hashes[1]);
}

Test(large_network, a_small_budget_spreads_routes_over_ticks_and_every_train_gets_one) {
    thl_world_desc desc = get_test_world_desc();
    desc.route_budget = 1;
    rail_fixture *fixture = create_rail_grid(desc, 24);
    for (int tick = 1; tick <= 24; tick++) {
        run_rail_ticks(fixture, 1);
        int with_route = 0;
        for (int i = 0; i < 24; i++) {
            with_route += fixture->trains[i].state.route_length > 0 ||
                          fixture->trains[i].event_counts[THL_TRAIN_EVENT_ARRIVED];
        }
        cr_assert_leq(with_route, tick);
    }
    run_rail_ticks(fixture, 900);
    for (int i = 0; i < 24; i++) {
        cr_assert_gt(fixture->trains[i].distance_driven, 100);
    }
}

Test(large_network, a_steady_state_tick_allocates_nothing) {
    tracking_allocator *tracker = allocate_scratch(1, sizeof *tracker);
    thl_world_desc desc = get_test_world_desc();
    desc.allocator = get_allocator_callbacks(tracker);
    rail_fixture *fixture = create_rail_grid(desc, 4);
    run_ticks(fixture->traffic, 60000);
    const size_t warm_request_count = tracker->request_count;
    fixture->check_interval = 10;
    run_rail_ticks(fixture, 12000);
    cr_assert_gt(fixture->trains[0].event_counts[THL_TRAIN_EVENT_ARRIVED], 2);
    cr_assert_eq(tracker->request_count, warm_request_count);
}
