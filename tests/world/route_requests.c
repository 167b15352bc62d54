// The queue of route requests, and its per-tick budget.
#include "tests/support/traffic_fixture.h"

SUITE(route_requests, ON_CPU);

static constexpr int HAULER_COUNT = 60;
static constexpr int UNREACHABLE_COUNT = 10;
/// The budget that a request uses when it needs no search.
static constexpr int BASE_REQUEST_NODES = 16;
static constexpr int ENCLOSURE_CENTRE = 1000; ///< In metres, on both axes.

static traffic_fixture *create_fixture_with_enclosure(void) {
    thl_world_desc desc = get_test_world_desc();
    // One search of the whole map would use the budget of many ticks.
    desc.route_budget = 2000;
    traffic_fixture *fixture = create_traffic_fixture_from(desc, 1024);
    block_tiles(fixture, (thl_rect){480, 480, 40, 40}, true);
    block_tiles(fixture, (thl_rect){482, 482, 36, 36}, false);
    for (int i = 0; i < HAULER_COUNT; i++) {
        const vehicle_record *record =
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 850, 700 + 12 * i, QUARTER_TURN);
        send_near(fixture, record, 1150, 700 + 12 * i, 1);
        send_near(fixture, record, 1250, 700 + 12 * i, 1);
    }
    return fixture;
}

static void send_to_enclosure(traffic_fixture *fixture, const vehicle_record *record) {
    if (record->vehicle.slot % 2) {
        send_near(fixture, record, ENCLOSURE_CENTRE, ENCLOSURE_CENTRE, 5);
    } else {
        send_to_dock(fixture, record, ENCLOSURE_CENTRE, ENCLOSURE_CENTRE, 0);
    }
}

Test(route_requests, repeated_requests_for_an_enclosed_goal_delay_no_others) {
    traffic_fixture *baseline = create_fixture_with_enclosure();
    traffic_fixture *contended = create_fixture_with_enclosure();
    run_ticks(baseline, 20);
    run_ticks(contended, 20);
    vehicle_record *failing_records = &contended->records[HAULER_COUNT];
    for (int i = 0; i < UNREACHABLE_COUNT; i++) {
        spawn_vehicle(contended, THL_VEHICLE_TRUCK, 100, 100 + 20 * i, 0);
    }
    const uint32_t ticks = 900;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        for (int i = 0; i < UNREACHABLE_COUNT; i++) {
            send_to_enclosure(contended, &failing_records[i]);
        }
        run_ticks(baseline, 1);
        run_ticks(contended, 1);
        const uint32_t extra_nodes = thl_world_get_counters(contended->world).route_nodes -
                                     thl_world_get_counters(baseline->world).route_nodes;
        cr_assert_leq(extra_nodes, BASE_REQUEST_NODES * UNREACHABLE_COUNT);
    }
    assert_all_arrived(baseline, 2);
    for (int i = 0; i < HAULER_COUNT; i++) {
        cr_assert_eq(contended->records[i].event_counts[THL_EVENT_ARRIVED], 2);
        cr_assert_eq(contended->records[i].order_end_tick, baseline->records[i].order_end_tick);
    }
    for (int i = 0; i < UNREACHABLE_COUNT; i++) {
        cr_assert(failing_records[i].event_counts[THL_EVENT_UNREACHABLE] == ticks &&
                  failing_records[i].distance_driven == 0);
    }
}

static bool has_route(const traffic_fixture *fixture, uint32_t slot) {
    uint32_t waypoint_count = 0;
    (void)thl_world_get_route(fixture->world, fixture->records[slot].vehicle, nullptr, 0,
                              &waypoint_count, nullptr);
    return waypoint_count > 0;
}

static thl_point get_start(uint32_t slot) {
    const uint32_t row = slot / 64;
    return (thl_point){20 + 13 * (slot % 64), 20 + 15 * row};
}

/// The goal is beyond a wall, so that the route needs a search.
static thl_point get_goal(uint32_t slot) {
    return (thl_point){1200, get_start(slot).z + 20};
}

static uint32_t count_request_nodes(traffic_fixture *fixture, uint32_t slot) {
    thl_route_request request = {.turn_radius =
                                     thl_vehicle_type_defaults(THL_VEHICLE_TRUCK).turn_radius,
                                 .start.position = get_start(slot),
                                 .goals = &(thl_place){.position = get_goal(slot)},
                                 .goal_count = 1};
    thl_route route;
    assert_ok(
        thl_world_type_class(fixture->world, THL_VEHICLE_TRUCK, &request.class_index, &last_error));
    assert_ok(thl_navigator_find_route(thl_world_navigator(fixture->world), &request, nullptr, 0,
                                       &route, &last_error));
    return route.nodes + BASE_REQUEST_NODES;
}

Test(route_requests, five_thousand_requests_are_served_in_order_within_the_budget) {
    const uint32_t count = 5000;
    const thl_world_desc desc = get_test_world_desc();
    traffic_fixture *fixture = create_traffic_fixture_from(desc, 640);
    block_tiles(fixture, (thl_rect){450, 20, 2, 600}, true);
    for (uint32_t i = 0; i < count; i++) {
        send_near(fixture,
                  spawn_vehicle(fixture, THL_VEHICLE_TRUCK, get_start(i).x, get_start(i).z, 0),
                  get_goal(i).x, get_goal(i).z, 5);
    }
    uint32_t served = 0;
    int ticks = 0;
    for (; served < count; ticks++) {
        cr_assert_lt(ticks, 1000);
        assert_ok(thl_world_step(fixture->world, &last_error));
        const thl_world_counters counters = thl_world_get_counters(fixture->world);
        served = THL_MIN(served + counters.routes_planned, count);
        // A search never spans ticks, so only the last one may exceed the budget.
        cr_assert(served == count ||
                  counters.route_nodes <
                      desc.route_budget + count_request_nodes(fixture, served - 1));
        cr_assert(counters.route_nodes >= desc.route_budget || served == count);
        cr_assert_geq(counters.routes_waiting, count - served);
        for (uint32_t slot = 0; slot < count; slot++) {
            if (has_route(fixture, slot) != (slot < served)) {
                cr_assert_fail("slot %u is out of order, with %u served", slot, served);
            }
        }
    }
    cr_assert_gt(ticks, 5);
}

Test(route_requests, a_request_is_cancelled_when_its_vehicle_is_stopped_or_removed) {
    thl_world_desc desc = get_test_world_desc();
    desc.route_budget = 1;
    traffic_fixture *fixture = create_traffic_fixture_from(desc, 64);
    for (int i = 0; i < 4; i++) {
        send_near(fixture, spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20 + 20 * i, 20, 0),
                  20 + 20 * i, 100, 1);
    }
    run_ticks(fixture, 1);
    cr_assert_eq(thl_world_get_counters(fixture->world).routes_waiting, 3);
    cr_assert_eq(fixture->records[3].state.activity, THL_ACTIVITY_PLANNING);
    assert_ok(thl_world_stop(fixture->world, fixture->records[1].vehicle, &last_error));
    assert_ok(thl_world_remove(fixture->world, fixture->records[2].vehicle, &last_error));
    const vehicle_record *successor = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 60, 20, 0);
    run_ticks(fixture, 1);
    cr_assert(has_route(fixture, 3) && !has_route(fixture, 1) &&
              !has_route(fixture, successor->vehicle.slot));
    cr_assert_eq(thl_world_get_counters(fixture->world).routes_waiting, 0);
}
