// A navigator that is updated incrementally must give the same results as one built from the final
// ground.
#include "sim/navigation/route.h"
#include "tests/navigation/navigation_fixture.h"

SUITE(edits, ON_CPU);

static void assert_same_tiles(const navigation_fixture *incremental,
                              const navigation_fixture *rebuilt) {
    assert_ok(thl_route_sync(incremental->navigator, &last_error));
    assert_ok(thl_route_sync(rebuilt->navigator, &last_error));
    for (int32_t i = 0; i < 6; i++) {
        const thl_chunk_key key = {i % 3 - 1, i / 3 - 1};
        const uint64_t *actual[THL_LAYER_COUNT];
        const uint64_t *expected[THL_LAYER_COUNT];
        thl_route_get_passable_tiles(incremental->navigator, incremental->class_index, key, actual);
        thl_route_get_passable_tiles(rebuilt->navigator, rebuilt->class_index, key, expected);
        for (thl_layer layer = 0; layer < THL_LAYER_COUNT; layer++) {
            cr_assert(actual[layer] && expected[layer]
                          ? memcmp(actual[layer], expected[layer], sizeof(thl_tile_bits)) == 0
                          : actual[layer] == expected[layer]);
        }
    }
}

/// Returns whether there is a route.
static bool assert_same_route(const navigation_fixture *incremental,
                              const navigation_fixture *rebuilt, thl_place start, thl_place goal) {
    const planned_route *actual = plan_route(incremental, start, goal, 4);
    const planned_route *expected = plan_route(rebuilt, start, goal, 4);
    cr_assert(actual->route.found == expected->route.found &&
              actual->route.count == expected->route.count &&
              actual->route.nodes == expected->route.nodes &&
              actual->route.length == expected->route.length);
    float costs[2];
    for (int i = 0; i < 2; i++) {
        const navigation_fixture *fixture = i ? rebuilt : incremental;
        assert_ok(thl_navigator_get_costs(fixture->navigator, fixture->class_index, start, &goal, 1,
                                          &costs[i], &last_error));
    }
    cr_assert(costs[0] == costs[1]);
    return actual->route.found;
}

Test(edits, results_and_node_counts_match_a_new_navigator) {
    int found_count = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        random_stream random = {.seed = seed};
        thl_ground *ground = create_random_map(&random);
        const float width = (float)(1 + seed % 5);
        const navigation_fixture incremental = create_navigation_fixture(
            ground, seed % 2 ? get_amphibian_class(width) : get_truck_class(width));
        for (int round = 0; round < 60; round++) {
            for (int edit = next_random_int(&random, 3); edit >= 0; edit--) {
                edit_random_map(ground, &random);
            }
            if (round % 3 == 0) {
                assert_ok(thl_navigator_repair(incremental.navigator, &last_error));
            }
            const navigation_fixture rebuilt =
                create_navigation_fixture(ground, incremental.vehicle_class);
            assert_same_tiles(&incremental, &rebuilt);
            for (int i = 0; i < 10; i++) {
                const thl_place start = get_random_place(&random);
                found_count +=
                    assert_same_route(&incremental, &rebuilt, start, get_random_place(&random));
            }
        }
        run_cleanups();
    }
    cr_assert(found_count > 500, "only %d routes", found_count);
}

/// With the blocked fraction near the percolation threshold, most edits split or merge components.
/// There are enough edits to force renumbering of the components.
Test(edits, reachability_stays_correct_through_many_splits_and_merges) {
    random_stream random = {.seed = 7};
    thl_ground *ground = create_flat_ground(192, 192);
    const navigation_fixture incremental = create_navigation_fixture(ground, get_truck_class(1));
    int reachable_count = 0;
    for (int round = 0; round < 60; round++) {
        for (int edit = 0; edit < (round ? 20 : 200000); edit++) {
            const int32_t tile = next_random_int(&random, 192 * 192);
            set_blocked(ground, (thl_rect){tile % 192, tile / 192, 1, 1},
                        next_random_int(&random, 100) < 40);
            assert_ok(round ? thl_route_sync(incremental.navigator, &last_error) : THL_OK);
        }
        const navigation_fixture rebuilt =
            create_navigation_fixture(ground, incremental.vehicle_class);
        for (int i = 0; i < 1000; i++) {
            thl_place ends[2];
            for (int end = 0; end < 2; end++) {
                const double x = next_random_double(&random, 0, 192);
                ends[end] = get_ground_place(x, next_random_double(&random, 0, 192));
            }
            const bool answer = can_reach(&rebuilt, ends[0], ends[1]);
            cr_assert(can_reach(&incremental, ends[0], ends[1]) == answer);
            reachable_count += answer;
        }
    }
    cr_assert(reachable_count > 3000 && reachable_count < 57000, "%d reachable", reachable_count);
}

Test(edits, one_edit_that_cuts_a_lane_twice_splits_it_into_three_components) {
    // A long lane crosses a chunk, turns in the next, and returns through the first.
    thl_ground *ground = create_flat_ground(512, 64);
    set_blocked(ground, (thl_rect){0, 0, 512, 64}, true);
    set_blocked(ground, (thl_rect){10, 10, 450, 1}, false);
    set_blocked(ground, (thl_rect){459, 10, 1, 30}, false);
    set_blocked(ground, (thl_rect){10, 39, 450, 1}, false);
    const navigation_fixture fixture = create_navigation_fixture(ground, get_truck_class(1));
    cr_assert(can_reach(&fixture, get_ground_place(10.5, 10.5), get_ground_place(10.5, 39.5)));
    set_blocked(ground, (thl_rect){420, 0, 1, 64}, true);
    cr_assert(!can_reach(&fixture, get_ground_place(10.5, 10.5), get_ground_place(10.5, 39.5)));
    cr_assert(!can_reach(&fixture, get_ground_place(10.5, 10.5), get_ground_place(459.5, 20.5)));
    cr_assert(can_reach(&fixture, get_ground_place(430.5, 10.5), get_ground_place(430.5, 39.5)));
}
