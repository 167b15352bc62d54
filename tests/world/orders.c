#include "tests/support/traffic_fixture.h"

SUITE(orders, ON_CPU);

static uint32_t count_active_vehicles(const traffic_fixture *fixture) {
    return thl_world_get_counters(fixture->world).active_vehicles;
}

static double get_footprint_gap(const vehicle_record *a, const vehicle_record *b) {
    return get_distance_to(a, b->state.placement.position.x, b->state.placement.position.z) -
           a->state.radius - b->state.radius;
}

static void send_to_target(traffic_fixture *fixture, const vehicle_record *record,
                           thl_order_kind kind, const vehicle_record *target) {
    send_order(fixture, record, (thl_order){.kind = kind, .target = target->vehicle, .range = 6});
}

static uint32_t count_events(const vehicle_record *record) {
    uint32_t count = 0;
    for (int kind = 0; kind < VEHICLE_EVENT_KIND_COUNT; kind++) {
        count += record->event_counts[kind];
    }
    return count;
}

Test(orders, orders_execute_in_sequence) {
    static const thl_point STOPS[] = {{100, 30}, {100, 100}, {30, 100}};
    traffic_fixture *fixture = create_traffic_fixture(64);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 30, 30, 0);
    for (int i = 0; i < 3; i++) {
        send_near(fixture, truck, STOPS[i].x, STOPS[i].z, 2);
    }
    for (uint32_t i = 0; i < 3; i++) {
        for (int tick = 0; truck->event_counts[THL_EVENT_ARRIVED] == i; tick++) {
            cr_assert_lt(tick, 400);
            run_ticks(fixture, 1);
        }
        expect_within("metres from the stop", get_distance_to(truck, STOPS[i].x, STOPS[i].z), 2);
        cr_assert_eq(truck->state.order_count, 2 - i);
    }
}

Test(orders, a_failed_order_cancels_the_following_ones) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 30, 30, 0);
    send_near(fixture, truck, -500, -500, 1);
    send_near(fixture, truck, 100, 100, 1);
    run_ticks(fixture, 50);
    cr_assert(truck->event_counts[THL_EVENT_UNREACHABLE] == 1 && count_events(truck) == 1);
    cr_assert(truck->state.order_count == 0 && truck->distance_driven == 0);
}

Test(orders, a_wait_order_lasts_its_tick_count) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 30, 30, 0);
    send_order(fixture, truck, (thl_order){.kind = THL_ORDER_WAIT, .ticks = 25});
    run_ticks(fixture, 25);
    cr_assert(truck->state.activity == THL_ACTIVITY_WAITING && count_events(truck) == 0);
    run_ticks(fixture, 1);
    cr_assert(truck->state.activity == THL_ACTIVITY_IDLE &&
              truck->event_counts[THL_EVENT_WAITED] == 1);
}

Test(orders, idle_and_indefinitely_waiting_vehicles_are_not_active) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 30, 100, 0);
    const vehicle_record *waiting = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 30, 30, 0);
    const vehicle_record *driving = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 100, 30, 0);
    send_order(fixture, waiting, (thl_order){.kind = THL_ORDER_WAIT});
    send_near(fixture, driving, 100, 100, 1);
    run_ticks(fixture, 2);
    cr_assert_eq(count_active_vehicles(fixture), 1);
    run_ticks(fixture, 300);
    cr_assert(count_active_vehicles(fixture) == 0 && driving->event_counts[THL_EVENT_ARRIVED] == 1);
    cr_assert(waiting->state.activity == THL_ACTIVITY_WAITING && waiting->state.order_count == 1);

    send_near(fixture, waiting, 60, 60, 1);
    run_until_orders_end(fixture, 30);
    cr_assert(waiting->event_counts[THL_EVENT_ARRIVED] == 1 && count_events(waiting) == 1);
}

Test(orders, a_truck_meets_a_stationary_or_moving_target) {
    for (int moves = 0; moves < 2; moves++) {
        traffic_fixture *fixture = create_traffic_fixture(128);
        const vehicle_record *target = spawn_vehicle(fixture, THL_VEHICLE_TRACKED, 150, 30, 0);
        const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 30, 0);
        if (moves) {
            send_near(fixture, target, 150, 240, 1);
        }
        send_to_target(fixture, truck, THL_ORDER_MEET, target);
        for (int tick = 0; count_events(truck) == 0; tick++) {
            cr_assert_lt(tick, 500);
            run_ticks(fixture, 1);
        }
        cr_assert_eq(truck->event_counts[THL_EVENT_ARRIVED], 1);
        // The target has moved for one tick since the arrival.
        expect_within("the gap", get_footprint_gap(truck, target), 6 + 0.1 * target->state.speed);
    }
}

Test(orders, a_follower_keeps_up_around_a_wall_until_its_next_order) {
    thl_world_desc desc = get_test_world_desc();
    desc.stuck_timeout_seconds = 10;
    traffic_fixture *fixture = create_traffic_fixture_from(desc, 128);
    block_tiles(fixture, (thl_rect){64, 0, 4, 90}, true);
    const vehicle_record *leader = spawn_vehicle(fixture, THL_VEHICLE_TRACKED, 60, 60, 0);
    const vehicle_record *follower = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 60, 40, 0);
    send_near(fixture, leader, 200, 60, 1);
    send_to_target(fixture, follower, THL_ORDER_FOLLOW, leader);
    double max_gap = 0;
    for (int tick = 0; tick < 1500; tick++) {
        run_ticks(fixture, 1);
        max_gap = max_abs(max_gap, get_footprint_gap(follower, leader));
    }
    cr_assert(leader->event_counts[THL_EVENT_ARRIVED] == 1 && count_events(follower) == 0);
    expect_within("the maximum gap", max_gap, 20);
    expect_within("the final gap", get_footprint_gap(follower, leader), 6);

    send_near(fixture, follower, 200, 200, 1);
    run_until_orders_end(fixture, 60);
    cr_assert(follower->event_counts[THL_EVENT_ARRIVED] == 1 && count_events(follower) == 1);
}

Test(orders, a_removed_target_is_unreachable_even_if_its_slot_is_reused) {
    for (int follows = 0; follows < 2; follows++) {
        traffic_fixture *fixture = create_traffic_fixture(128);
        const vehicle_record *target = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 220, 220, 0);
        const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 20, 0);
        send_to_target(fixture, truck, follows ? THL_ORDER_FOLLOW : THL_ORDER_MEET, target);
        run_ticks(fixture, 30);
        assert_ok(thl_world_remove(fixture->world, target->vehicle, &last_error));
        cr_assert_eq(spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 220, 220, 0), target);
        run_ticks(fixture, 1);
        cr_assert(truck->event_counts[THL_EVENT_UNREACHABLE] == 1 && truck->state.order_count == 0);
    }
}

Test(orders, a_stopped_vehicle_brakes_and_becomes_idle_with_no_event) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 20, 0);
    send_near(fixture, truck, 20, 240, 1);
    send_near(fixture, truck, 240, 240, 1);
    run_ticks(fixture, 80);
    const double initial_distance = truck->distance_driven;
    const double speed = truck->state.speed;
    assert_ok(thl_world_stop(fixture->world, truck->vehicle, &last_error));
    run_ticks(fixture, 50);
    const double braking = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK).braking;
    assert_near(truck->distance_driven - initial_distance, speed * speed / (2 * braking), 1);
    cr_assert(truck->state.order_count == 0 && count_events(truck) == 0);
    cr_assert_eq(count_active_vehicles(fixture), 0);
}

Test(orders, a_point_inside_a_building_is_reached_only_with_enough_range) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    block_tiles(fixture, (thl_rect){54, 54, 20, 20}, true);
    const vehicle_record *in_range = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 128, 0);
    const vehicle_record *out_of_range = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 236, 128, 0);
    send_near(fixture, in_range, 128, 128, 26);
    send_near(fixture, out_of_range, 128, 128, 19);
    run_until_orders_end(fixture, 60);
    cr_assert_eq(in_range->event_counts[THL_EVENT_ARRIVED], 1);
    expect_within("metres from the point", get_distance_to(in_range, 128, 128), 26);
    cr_assert(out_of_range->event_counts[THL_EVENT_UNREACHABLE] == 1 &&
              out_of_range->distance_driven == 0);
}

Test(orders, an_event_has_its_vehicle_dock_and_user_value) {
    const uint64_t value = UINT64_C(0xFEDCBA9876543210);
    traffic_fixture *fixture = create_traffic_fixture(64);
    spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 100, 100, 0);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 30, 30, 0);
    assert_ok(thl_world_set_user_value(fixture->world, truck->vehicle, value, &last_error));
    const thl_dock docks[] = {{.placement.position = {110, 60}}, {.placement.position = {30, 60}}};
    send_order(fixture, truck,
               (thl_order){.kind = THL_ORDER_DOCK, .docks = docks, .dock_count = 2});
    run_until_orders_end(fixture, 30);
    uint32_t count = 0;
    const thl_event *event = thl_world_events(fixture->world, &count);
    cr_assert(count == 1 && event->kind == THL_EVENT_ARRIVED && event->dock == 1);
    cr_assert(event->user_value == value && truck->state.user_value == value);
    cr_assert_arr_eq(&event->vehicle, &truck->vehicle, sizeof(thl_vehicle));
    run_ticks(fixture, 1);
    thl_world_events(fixture->world, &count);
    cr_assert_eq(count, 0);
}

Test(orders, the_remaining_route_shrinks_and_predicts_the_arrival_time) {
    traffic_fixture *fixture = create_traffic_fixture(192);
    block_tiles(fixture, (thl_rect){90, 0, 12, 150}, true);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 30, 30, 0);
    float seconds = 0;
    cr_assert_eq(thl_world_get_arrival_time(fixture->world, truck->vehicle, &seconds, nullptr),
                 THL_NOT_READY);
    send_near(fixture, truck, 350, 30, 1);
    run_ticks(fixture, 1);
    thl_place corners[16];
    uint32_t count = 0;
    assert_ok(
        thl_world_get_route(fixture->world, truck->vehicle, corners, 16, &count, &last_error));
    cr_assert(count >= 3 && count <= 16);
    double length = get_distance_to(truck, corners[0].position.x, corners[0].position.z);
    for (uint32_t i = 1; i < count; i++) {
        length += hypot(corners[i].position.x - corners[i - 1].position.x,
                        corners[i].position.z - corners[i - 1].position.z);
    }
    assert_near(truck->state.route_length, length, 0.5);
    assert_near(corners[count - 1].position.x, 350, 1e-3);
    assert_ok(thl_world_get_arrival_time(fixture->world, truck->vehicle, &seconds, &last_error));

    run_ticks(fixture, 450);
    thl_place next;
    uint32_t remaining = 0;
    assert_ok(
        thl_world_get_route(fixture->world, truck->vehicle, &next, 1, &remaining, &last_error));
    cr_assert(remaining >= 1 && remaining < count &&
              next.position.x == corners[count - remaining].position.x);
    assert_near(45 + run_until_orders_end(fixture, 60), seconds, 0.1 * seconds);
}

Test(orders, a_teleported_vehicle_keeps_its_orders_and_reports_entering_water) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    flatten_tiles(fixture, (thl_rect){100, 0, 28, 128}, -10);
    vehicle_record *amphibian = spawn_vehicle(fixture, THL_VEHICLE_AMPHIBIAN, 20, 20, 0);
    send_near(fixture, amphibian, 20, 240, 1);
    run_ticks(fixture, 50);
    const thl_point positions[] = {{100, 200}, {230, 100}};
    for (int i = 0; i < 2; i++) {
        assert_ok(thl_world_teleport(fixture->world, amphibian->vehicle,
                                     &(thl_placement){.position = positions[i]}, &last_error));
        assert_ok(thl_world_get_vehicle(fixture->world, amphibian->vehicle, &amphibian->state,
                                        &last_error));
        cr_assert(amphibian->state.speed == 0 &&
                  get_distance_to(amphibian, positions[i].x, positions[i].z) == 0);
        run_until_orders_end(fixture, 40);
    }
    cr_assert(amphibian->event_counts[THL_EVENT_ARRIVED] == 1 &&
              amphibian->event_counts[THL_EVENT_ENTERED_WATER] == 1);
}
