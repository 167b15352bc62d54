#include "tests/navigation/navigation_fixture.h"
#include "tests/support/tracking_allocator.h"

SUITE(memory, ON_CPU);

static const thl_place BRIDGE_END = {{HARBOUR_BRIDGE_END - 4, 0}, THL_LEVEL_DECK};

/// Returns the sum of the results, as a checksum.
static double run_all_queries(thl_navigator *navigator, int *failures) {
    const thl_place goals[] = {BRIDGE_END, get_ground_place(100, 100), get_ground_place(-100, 6)};
    const thl_route_request requests[] = {{0, 5, get_ground_place(-60, 100), goals, 1},
                                          {0, 0, get_ground_place(-100, -6), &goals[2], 1}};
    double sum = 0;
    for (size_t i = 0; i < THL_COUNT_OF(requests); i++) {
        thl_route route;
        RETRY_CALL(
            thl_navigator_find_route(navigator, &requests[i], nullptr, 0, &route, &last_error),
            failures)
        cr_assert(route.found);
        sum += route.length + route.nodes;
    }
    float costs[3];
    RETRY_CALL(
        thl_navigator_get_costs(navigator, 0, requests[0].start, goals, 3, costs, &last_error),
        failures)
    RETRY_CALL(thl_navigator_repair(navigator, &last_error), failures)
    return sum + costs[0] + costs[1] + costs[2];
}

static thl_navigator *create_navigator(const thl_ground *ground, thl_allocator allocator,
                                       int *failures) {
    thl_navigator *navigator = nullptr;
    do {
        navigator = thl_navigator_create(&(thl_navigator_desc){ground, allocator}, &last_error);
    } while (check_out_of_memory(navigator, failures));
    const thl_vehicle_class vehicle_class = get_amphibian_class(4);
    uint32_t index = 0;
    RETRY_CALL(thl_navigator_add_class(navigator, &vehicle_class, &index, &last_error), failures)
    return navigator;
}

static double query_with_and_without_wall(thl_navigator *navigator, thl_ground *ground,
                                          int *failures) {
    double sum = 0;
    for (int blocked = 0; blocked < 2; blocked++) {
        set_blocked(ground, (thl_rect){-58, 20, 70, 2}, blocked);
        sum += run_all_queries(navigator, failures);
    }
    return sum;
}

static int navigate_harbour(thl_allocator allocator) {
    int failures = 0;
    double checksums[2];
    for (int i = 0; i < 2; i++) {
        thl_ground *ground = create_harbour(0, 0);
        thl_navigator *navigator =
            create_navigator(ground, i ? allocator : (thl_allocator){}, &failures);
        checksums[i] = query_with_and_without_wall(navigator, ground, &failures);
        thl_navigator_destroy(navigator);
    }
    cr_assert(checksums[0] == checksums[1]);
    run_cleanups();
    return failures;
}

Test(memory, a_failed_allocation_is_reported_and_changes_no_later_result) {
    fail_each_allocation(navigate_harbour);
}

Test(memory, a_query_past_a_limit_is_rejected_before_any_repair_or_allocation) {
    tracking_allocator tracker = {};
    thl_navigator *navigator =
        create_navigator(create_harbour(0, 0), get_allocator_callbacks(&tracker), &(int){0});
    tracker.request_count = 0;
    assert_rejected(thl_navigator_get_costs(navigator, 0, BRIDGE_END, &BRIDGE_END,
                                            THL_MAX_COST_GOALS + 1, &(float){0}, &last_error),
                    THL_ERROR_LIMIT, "65537 goals");
    assert_rejected(thl_navigator_get_passable(navigator, 0, (thl_rect){0, 0, 100000, 100000},
                                               THL_LEVEL_GROUND, &(bool){0}, &last_error),
                    THL_ERROR_LIMIT, "chunks");
    const thl_route_request request = {0, 0, BRIDGE_END, &BRIDGE_END, THL_MAX_GOALS + 1};
    assert_rejected(
        thl_navigator_find_route(navigator, &request, nullptr, 0, &(thl_route){}, &last_error),
        THL_ERROR_ARGUMENT, "goal_count");
    cr_assert(tracker.request_count == 0);
    thl_navigator_destroy(navigator);
}

Test(memory, an_incremental_repair_builds_the_same_data_as_a_full_one) {
    const thl_ground *ground = create_flat_ground(5 * THL_CHUNK_TILES, 2 * THL_CHUNK_TILES);
    tracking_allocator tracker[2] = {};
    thl_navigator *full = create_navigator(ground, get_allocator_callbacks(&tracker[0]), &(int){0});
    thl_navigator *incremental =
        create_navigator(ground, get_allocator_callbacks(&tracker[1]), &(int){0});
    assert_ok(thl_navigator_repair(full, &last_error));
    for (int call = 0; call < 3; call++) {
        cr_assert(thl_navigator_repair_some(incremental, 3, &last_error) == THL_NOT_READY);
        cr_assert(tracker[1].live_blocks < tracker[0].live_blocks);
    }
    assert_ok(thl_navigator_repair_some(incremental, 1, &last_error));
    cr_assert(tracker[1].live_blocks == tracker[0].live_blocks);
    thl_navigator_destroy(full);
    thl_navigator_destroy(incremental);
}

Test(memory, repeated_edits_and_queries_allocate_nothing) {
    tracking_allocator tracker = {};
    int failures = 0;
    thl_ground *ground = create_harbour(0, 0);
    thl_navigator *navigator =
        create_navigator(ground, get_allocator_callbacks(&tracker), &failures);
    query_with_and_without_wall(navigator, ground, &failures);
    const size_t requests = tracker.request_count;
    for (int round = 0; round < 20; round++) {
        query_with_and_without_wall(navigator, ground, &failures);
    }
    cr_assert(tracker.request_count == requests);
    thl_navigator_destroy(navigator);
}
