// Single vehicles, with terrain as the only obstacle.
#include "tests/support/traffic_fixture.h"

SUITE(driving, ON_CPU);

Test(driving, each_land_kind_reaches_its_top_speed_and_stops_at_its_goal) {
    for (uint16_t kind = 0; kind < (uint16_t)THL_VEHICLE_SHIP; kind++) {
        traffic_fixture *fixture = create_traffic_fixture(128);
        const vehicle_record *record = spawn_vehicle(fixture, kind, 20, 100, QUARTER_TURN);
        send_to_dock(fixture, record, 220, 100, QUARTER_TURN);
        run_ticks(fixture, 90);
        assert_near(record->state.speed, thl_vehicle_type_defaults(kind).land_speed, 1e-3);
        float expected = 0;
        assert_ok(
            thl_world_get_arrival_time(fixture->world, record->vehicle, &expected, &last_error));
        assert_near(run_until_orders_end(fixture, 100), expected, 0.5);
        assert_all_arrived(fixture, 1);
        cr_assert_leq(get_distance_to(record, 220, 100), 0.5);
        cr_assert_eq(record->distance_reversed, 0);
    }
}

Test(driving, a_tracked_vehicle_pivots_in_place) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    const vehicle_record *record = spawn_vehicle(fixture, THL_VEHICLE_TRACKED, 60, 60, 0);
    send_near(fixture, record, 60, 20, 1);
    run_ticks(fixture, 35);
    cr_assert_gt(record->angle_turned, 2.2);
    cr_assert_eq(record->distance_driven, 0);
    run_until_orders_end(fixture, 30);
    assert_all_arrived(fixture, 1);
}

Test(driving, a_goal_inside_the_turning_circle_is_reached_without_circling) {
    for (int trial = 0; trial < 16 * 3; trial++) {
        const double distance = (double[]){2.5, 5, 9}[trial / 16];
        const double bearing = trial * THL_PI / 8;
        traffic_fixture *fixture = create_traffic_fixture(64);
        const vehicle_record *record = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 64, 64, 0);
        send_near(fixture, record, 64 + distance * sin(bearing), 64 + distance * cos(bearing), 0);
        run_until_orders_end(fixture, 20);
        assert_all_arrived(fixture, 1);
        cr_assert_lt(record->angle_turned, 0.75 * THL_PI, "trial %d turned %g", trial,
                     record->angle_turned);
        cr_assert_lt(record->distance_driven, 20, "trial %d drove %g", trial,
                     record->distance_driven);
        run_cleanups();
    }
}

Test(driving, a_dock_is_reached_at_its_heading_from_any_side) {
    for (int trial = 0; trial < 16 * 4; trial++) {
        const uint16_t kind = (uint16_t)(trial / 16);
        const float heading = (float)trial * HALF_TURN / 8;
        traffic_fixture *fixture = create_traffic_fixture(128);
        if (kind == THL_VEHICLE_SHIP) {
            flatten_tiles(fixture, (thl_rect){0, 0, 128, 128}, -10);
        }
        const vehicle_record *record = spawn_vehicle(fixture, kind, 40, 120, 1);
        send_to_dock(fixture, record, 150, 130, heading);
        run_until_orders_end(fixture, kind == THL_VEHICLE_SHIP ? 240 : 60);
        run_ticks(fixture, 2);
        assert_all_arrived(fixture, 1);
        cr_assert_leq(get_distance_to(record, 150, 130), fmax(1, record->state.radius / 2) + 0.05);
        assert_near(remainder(record->state.placement.heading - heading, 2 * THL_PI), 0, 0.1);
        cr_assert_eq(record->state.speed, 0);
        run_cleanups();
    }
}

Test(driving, a_truck_passes_a_minimum_width_l_bend_from_full_speed) {
    for (int trial = 0; trial < 4; trial++) {
        const bool mirrored = trial & 1;
        traffic_fixture *fixture = create_traffic_fixture(128);
        block_tiles(fixture, (thl_rect){0, 0, 128, 128}, true);
        block_tiles(fixture, (thl_rect){2, 63, 80, TRUCK_TILES}, false);
        block_tiles(fixture, (thl_rect){82 - TRUCK_TILES, mirrored ? 3 : 63, TRUCK_TILES, 63},
                    false);
        const vehicle_record *record = spawn_vehicle(
            fixture, trial < 2 ? THL_VEHICLE_TRUCK : THL_VEHICLE_TRACKED, 9, 129, QUARTER_TURN);
        send_near(fixture, record, 161, mirrored ? 20 : 240, 1);
        run_ticks(fixture, 80);
        assert_near(record->state.speed, thl_vehicle_type_defaults(record->state.type).land_speed,
                    1e-3);
        cr_log_info("the bend took %g s", run_until_orders_end(fixture, 120));
        assert_all_arrived(fixture, 1);
    }
}

Test(driving, a_truck_reverses_out_of_a_lane_that_is_too_narrow_to_turn_in) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    block_tiles(fixture, (thl_rect){32, 0, 32, 64}, true);
    block_tiles(fixture, (thl_rect){32, 30, 25, TRUCK_TILES}, false);
    const vehicle_record *record = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 105, 63, QUARTER_TURN);
    send_near(fixture, record, 15, 20, 1);
    run_until_orders_end(fixture, 40);
    assert_all_arrived(fixture, 1);
    cr_assert_gt(record->distance_reversed, 40);
    cr_assert_gt(record->distance_driven - record->distance_reversed, 30,
                 "the truck must turn around once there is enough clearance");
}

static double measure_diagonal_drive_seconds(bool with_wall) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    for (int32_t i = 0; with_wall && i < 100; i++) {
        block_tiles(fixture, (thl_rect){14 + i, 0, 1, 14 + i}, true);
    }
    // The straight line from start to goal intersects the stepped wall.
    const vehicle_record *record =
        spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 14, 12, QUARTER_TURN / 2);
    send_near(fixture, record, 244, 242, 1);
    const double seconds = run_until_orders_end(fixture, 100);
    assert_all_arrived(fixture, 1);
    cr_assert_lt(record->angle_turned, 3, "the truck zigzagged");
    return seconds;
}

Test(driving, a_diagonal_wall_adds_under_10_percent_to_the_travel_time) {
    expect_within("time beside the wall relative to open ground",
                  measure_diagonal_drive_seconds(true) / measure_diagonal_drive_seconds(false),
                  1.1);
}

Test(driving, driving_through_a_new_gap_agrees_with_reachability) {
    for (int32_t trial = 0; trial < 3 * 8; trial++) {
        const int32_t gap = TRUCK_TILES - 1 + trial % 3;
        traffic_fixture *fixture = create_traffic_fixture(128);
        block_tiles(fixture, (thl_rect){63, 0, 2, 128}, true);
        const vehicle_record *record =
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 70, 30 + trial * 8, (float)trial);
        run_ticks(fixture, 3);
        block_tiles(fixture, (thl_rect){63, 60 + trial / 3, 2, gap}, false);
        uint32_t class_index = 0;
        bool reachable = false;
        assert_ok(
            thl_world_type_class(fixture->world, THL_VEHICLE_TRUCK, &class_index, &last_error));
        assert_ok(thl_navigator_can_reach(thl_world_navigator(fixture->world), class_index,
                                          (thl_place){.position = record->state.placement.position},
                                          (thl_place){.position = {200, 100}}, &reachable,
                                          &last_error));
        cr_assert_eq(reachable, gap >= TRUCK_TILES);
        send_near(fixture, record, 200, 100, 1);
        run_until_orders_end(fixture, 90);
        cr_assert_eq(record->event_counts[reachable ? THL_EVENT_ARRIVED : THL_EVENT_UNREACHABLE], 1,
                     "trial %d", trial);
        run_cleanups();
    }
}

/// Creates two islands with gentle beaches, separated by a channel from x = 110 to 146.
static traffic_fixture *create_strait(void) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    set_plane(fixture->ground, (thl_rect){50, 0, 12, 129},
              (plane){LAND_HEIGHT + 100 * 0.25, -0.25, 0});
    flatten_tiles(fixture, (thl_rect){61, 0, 6, 128}, LAND_HEIGHT - 5.5);
    set_plane(fixture->ground, (thl_rect){67, 0, 12, 129},
              (plane){LAND_HEIGHT - 156 * 0.25, 0.25, 0});
    return fixture;
}

Test(driving, an_amphibian_crosses_water_and_a_truck_needs_a_bridge) {
    traffic_fixture *fixture = create_strait();
    const vehicle_record *amphibian = spawn_vehicle(fixture, THL_VEHICLE_AMPHIBIAN, 40, 40, 0);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 40, 60, 0);
    send_near(fixture, amphibian, 220, 40, 1);
    send_near(fixture, truck, 220, 60, 1);
    run_until_orders_end(fixture, 90);
    cr_assert_eq(amphibian->event_counts[THL_EVENT_ARRIVED], 1);
    cr_assert(amphibian->event_counts[THL_EVENT_ENTERED_WATER] == 1 &&
              amphibian->event_counts[THL_EVENT_LEFT_WATER] == 1);
    cr_assert(truck->event_counts[THL_EVENT_UNREACHABLE] == 1 && truck->distance_driven == 0);

    build_bridge(fixture, (thl_rect){36, 80, 56, TRUCK_TILES}, 4);
    send_near(fixture, truck, 220, 60, 1);
    send_near(fixture, truck, 40, 220, 1);
    run_until_orders_end(fixture, 180);
    cr_assert(truck->event_counts[THL_EVENT_ARRIVED] == 2 && truck->was_on_deck);
}

Test(driving, a_tall_truck_detours_around_a_low_bridge_and_a_low_one_passes_under) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    build_bridge(fixture, (thl_rect){30, 62, 68, 4}, 3.5F);
    thl_vehicle_type tall = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    tall.height = 4;
    uint16_t tall_type = 0;
    assert_ok(thl_world_add_type(fixture->world, &tall, &tall_type, &last_error));
    const vehicle_record *low = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 120, 80, 0);
    const vehicle_record *high = spawn_vehicle(fixture, tall_type, 136, 80, 0);
    send_near(fixture, low, 120, 180, 1);
    send_near(fixture, high, 136, 180, 1);
    run_until_orders_end(fixture, 90);
    assert_all_arrived(fixture, 1);
    cr_assert(low->distance_driven < 102 && !low->was_on_deck);
    cr_assert_gt(high->distance_driven, 150);
}

Test(driving, a_ship_detours_around_a_low_bridge) {
    traffic_fixture *fixture = create_traffic_fixture(192);
    flatten_tiles(fixture, (thl_rect){0, 0, 192, 192}, -10);
    build_deck(fixture->ground, (thl_rect){0, 94, 130, 4}, THL_DECK_OPEN, 3, 3);
    const vehicle_record *ship = spawn_vehicle(fixture, THL_VEHICLE_SHIP, 100, 80, 0);
    send_near(fixture, ship, 100, 300, 5);
    run_until_orders_end(fixture, 200);
    assert_all_arrived(fixture, 1);
    cr_assert_gt(ship->distance_driven, 380);
}

Test(driving, tile_cost_and_speed_scale_change_the_speed) {
    traffic_fixture *fixture = create_traffic_fixture(256);
    assert_ok(thl_ground_set_cost(fixture->ground, (thl_rect){0, 40, 256, 20}, THL_PLAIN_COST / 2,
                                  &last_error));
    const vehicle_record *record =
        spawn_vehicle(fixture, THL_VEHICLE_TRACKED, 20, 100, QUARTER_TURN);
    send_near(fixture, record, 480, 100, 1);
    run_ticks(fixture, 60);
    assert_near(record->state.speed, 6, 1e-3);
    assert_ok(thl_world_set_speed_scale(fixture->world, record->vehicle, 0.25F, &last_error));
    run_ticks(fixture, 30);
    assert_near(record->state.speed, 1.5, 1e-3);
}

Test(driving, direct_control_follows_the_turn_radius_and_stops_at_walls) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    const vehicle_record *record = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 64, 64, 0);
    assert_ok(thl_world_control(fixture->world, record->vehicle, 0.25F, 1, &last_error));
    run_ticks(fixture, 20);
    cr_assert_gt(record->state.placement.heading, 0.3);
    run_ticks(fixture, 80);
    assert_near(get_distance_to(record, 70, 64), 6, 0.15);
    block_tiles(fixture, (thl_rect){0, 0, 64, 4}, true);
    for (int throttle = 1; throttle >= -1; throttle -= 2) {
        assert_ok(
            thl_world_control(fixture->world, record->vehicle, (float)throttle, 0, &last_error));
        const double before = record->distance_driven;
        run_ticks(fixture, 400);
        cr_assert(record->distance_driven > before + 40 && record->state.speed == 0 &&
                  record->state.activity == THL_ACTIVITY_CONTROLLED);
    }
}
