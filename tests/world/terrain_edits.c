// Terrain edits under vehicles and along their routes.
#include "tests/support/traffic_fixture.h"

SUITE(terrain_edits, ON_CPU);

static const thl_rect ALL_TILES = {0, 0, 128, 128};

static void set_steep_slope(traffic_fixture *fixture, thl_rect tiles) {
    set_plane(fixture->ground,
              (thl_rect){tiles.column, tiles.row, tiles.columns + 1, tiles.rows + 1},
              (plane){.height = LAND_HEIGHT + 3 - 2.0 * tiles.column, .slope_x = 1});
}

static bool is_on_usable_ground(traffic_fixture *fixture, const vehicle_record *record) {
    const thl_placement placement = record->state.placement;
    return thl_world_check_place(fixture->world, record->state.type,
                                 (thl_place){placement.position, placement.level},
                                 nullptr) == THL_OK;
}

/// Disables the fixture's ground checks for the vehicle until it is on usable ground again.
static void run_until_on_usable_ground(traffic_fixture *fixture, vehicle_record *record) {
    cr_assert_not(is_on_usable_ground(fixture, record));
    record->skips_ground_checks = true;
    for (int tick = 0; !is_on_usable_ground(fixture, record); tick++) {
        cr_assert_lt(tick, 300, "the vehicle is still at (%g, %g)",
                     record->state.placement.position.x, record->state.placement.position.z);
        run_ticks(fixture, 1);
    }
    record->skips_ground_checks = false;
}

static vehicle_record *start_ship(traffic_fixture *fixture) {
    flatten_tiles(fixture, (thl_rect){0, 0, 320, 320}, -10);
    vehicle_record *ship = spawn_vehicle(fixture, THL_VEHICLE_SHIP, 40, 320, QUARTER_TURN);
    send_near(fixture, ship, 600, 320, 5);
    run_ticks(fixture, 250);
    cr_assert_gt(ship->state.speed, 5.9F);
    return ship;
}

Test(terrain_edits, a_ship_detours_around_land_raised_across_its_route) {
    // From far ahead to within the braking distance.
    const double gaps[] = {150, 40, 15, 5};
    for (size_t i = 0; i < THL_COUNT_OF(gaps); i++) {
        traffic_fixture *fixture = create_traffic_fixture(320);
        const vehicle_record *ship = start_ship(fixture);
        const double shore = ship->state.placement.position.x + ship->state.radius + gaps[i];
        flatten_tiles(fixture, (thl_rect){(int32_t)(shore / 2), 130, 10, 60}, LAND_HEIGHT);
        run_until_orders_end(fixture, 300);
        assert_all_arrived(fixture, 1);
        run_cleanups();
    }
}

Test(terrain_edits, a_ship_stops_with_an_event_when_new_land_covers_its_goal) {
    traffic_fixture *fixture = create_traffic_fixture(320);
    const vehicle_record *ship = start_ship(fixture);
    flatten_tiles(fixture, (thl_rect){270, 130, 50, 60}, LAND_HEIGHT);
    run_ticks(fixture, 200);
    cr_assert_eq(ship->event_counts[THL_EVENT_UNREACHABLE], 1);
    cr_assert(ship->state.speed == 0 && ship->state.afloat && ship->state.order_count == 0);
}

Test(terrain_edits, an_idle_vehicle_leaves_newly_steep_ground_by_the_nearest_side) {
    for (int trial = 0; trial < 12; trial++) {
        traffic_fixture *fixture = create_traffic_fixture(128);
        vehicle_record *record = spawn_vehicle(fixture, (uint16_t)(trial % 3), 128, 128,
                                               QUARTER_TURN * (float)(trial % 4));
        run_ticks(fixture, 3);
        set_steep_slope(fixture, (thl_rect){62, 44, 30, 40});
        run_until_on_usable_ground(fixture, record);
        run_ticks(fixture, 50);
        cr_assert(record->state.placement.position.x < 122 &&
                      get_distance_to(record, 128, 128) < 22,
                  "trial %d", trial);
        cr_assert(record->event_counts[THL_EVENT_TRAPPED] == 0 &&
                  record->state.activity == THL_ACTIVITY_IDLE);
        cr_assert_eq(thl_world_get_counters(fixture->world).active_vehicles, 0);
        run_cleanups();
    }
}

Test(terrain_edits, a_moving_vehicle_leaves_newly_steep_ground_and_completes_its_order) {
    for (uint16_t type = 0; type < 3; type++) {
        traffic_fixture *fixture = create_traffic_fixture(128);
        vehicle_record *record = spawn_vehicle(fixture, type, 20, 128, QUARTER_TURN);
        send_near(fixture, record, 230, 128, 1);
        run_ticks(fixture, 80);
        set_steep_slope(
            fixture, (thl_rect){(int32_t)(record->state.placement.position.x / 2) - 3, 61, 6, 6});
        run_until_on_usable_ground(fixture, record);
        run_until_orders_end(fixture, 120);
        assert_all_arrived(fixture, 1);
        run_cleanups();
    }
}

Test(terrain_edits, a_trapped_vehicle_reports_it_and_recovers_after_another_edit) {
    for (int moving = 0; moving < 2; moving++) {
        traffic_fixture *fixture = create_traffic_fixture(128);
        vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 122, 60, 0);
        if (moving) {
            send_near(fixture, truck, 122, 230, 1);
        }
        run_ticks(fixture, 40);
        truck->skips_ground_checks = true;
        set_steep_slope(fixture, ALL_TILES);
        run_ticks(fixture, 20);
        cr_assert(truck->state.activity == THL_ACTIVITY_TRAPPED && truck->state.speed == 0);
        cr_assert(truck->event_counts[THL_EVENT_TRAPPED] == 1 && truck->state.order_count == 0);
        cr_assert_eq(thl_world_get_counters(fixture->world).active_vehicles, 0);

        send_near(fixture, truck, 200, 60, 1);
        run_until_orders_end(fixture, 1);
        cr_assert_eq(truck->event_counts[THL_EVENT_TRAPPED], 2);

        // The usable ground is next to the truck, but only in the adjacent chunk.
        flatten_tiles(fixture, (thl_rect){65, 10, 50, 50}, LAND_HEIGHT);
        run_until_on_usable_ground(fixture, truck);
        send_near(fixture, truck, 200, 60, 1);
        run_until_orders_end(fixture, 60);
        cr_assert(truck->event_counts[THL_EVENT_ARRIVED] == 1 &&
                  truck->event_counts[THL_EVENT_TRAPPED] == 2);
        run_cleanups();
    }
}

static vehicle_record *park_on_bridge(traffic_fixture *fixture) {
    build_bridge(fixture, (thl_rect){30, 60, 60, 8}, 6);
    vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 128, QUARTER_TURN);
    send_order(fixture, truck,
               (thl_order){.kind = THL_ORDER_APPROACH, .place = {{120, 128}, THL_LEVEL_DECK}});
    run_until_orders_end(fixture, 40);
    run_ticks(fixture, 30);
    cr_assert_eq(truck->state.placement.level, THL_LEVEL_DECK);
    return truck;
}

Test(terrain_edits, a_truck_whose_bridge_is_removed_continues_on_the_ground) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    const vehicle_record *truck = park_on_bridge(fixture);
    build_deck(fixture->ground, ALL_TILES, THL_DECK_NONE, 0, 0);
    run_ticks(fixture, 1);
    cr_assert_eq(truck->state.placement.level, THL_LEVEL_GROUND);
    send_near(fixture, truck, 120, 30, 1);
    run_until_orders_end(fixture, 40);
    assert_all_arrived(fixture, 2);
}

Test(terrain_edits, a_truck_that_drops_onto_another_can_drive_off_it) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    vehicle_record *upper = park_on_bridge(fixture);
    vehicle_record *lower = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 121, 129, 0);
    build_deck(fixture->ground, ALL_TILES, THL_DECK_NONE, 0, 0);
    upper->skips_ground_checks = lower->skips_ground_checks = true;
    send_near(fixture, upper, 220, 128, 1);
    send_near(fixture, lower, 120, 30, 1);
    run_until_orders_end(fixture, 90);
    cr_assert(upper->event_counts[THL_EVENT_ARRIVED] == 2 &&
              lower->event_counts[THL_EVENT_ARRIVED] == 1);
}

Test(terrain_edits,
     a_truck_whose_bridge_over_deep_water_is_removed_is_trapped_until_it_is_rebuilt) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    flatten_tiles(fixture, (thl_rect){43, 0, 34, 128}, -10);
    vehicle_record *truck = park_on_bridge(fixture);
    build_deck(fixture->ground, ALL_TILES, THL_DECK_NONE, 0, 0);
    run_ticks(fixture, 5);
    cr_assert_eq(truck->event_counts[THL_EVENT_TRAPPED], 1);
    build_bridge(fixture, (thl_rect){30, 60, 60, 8}, 6);
    send_near(fixture, truck, 230, 128, 1);
    run_until_orders_end(fixture, 40);
    cr_assert_eq(truck->event_counts[THL_EVENT_ARRIVED], 2);
}

Test(terrain_edits, a_solid_deck_lifts_a_truck_and_a_low_open_one_drives_it_out) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    const vehicle_record *on_solid_deck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 60, 60, 0);
    vehicle_record *under_low_deck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 160, 60, 0);
    const vehicle_record *under_high_deck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 60, 160, 0);
    run_ticks(fixture, 3);
    build_deck(fixture->ground, (thl_rect){25, 25, 10, 10}, THL_DECK_SOLID, 4, 4);
    build_deck(fixture->ground, (thl_rect){76, 26, 8, 8}, THL_DECK_OPEN, 4, 4);
    build_deck(fixture->ground, (thl_rect){25, 75, 10, 10}, THL_DECK_OPEN, 9, 9);
    run_until_on_usable_ground(fixture, under_low_deck);
    cr_assert(on_solid_deck->state.placement.level == THL_LEVEL_DECK &&
              on_solid_deck->distance_driven == 0);
    cr_assert(under_low_deck->state.placement.level == THL_LEVEL_GROUND &&
              under_low_deck->distance_driven > 8);
    cr_assert(under_high_deck->state.placement.level == THL_LEVEL_GROUND &&
              under_high_deck->distance_driven == 0);
}

Test(terrain_edits, a_truck_on_blocked_tiles_under_a_bridge_escapes_at_ground_level) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    build_bridge(fixture, (thl_rect){30, 60, 60, 8}, 6);
    vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 120, 128, 0);
    block_tiles(fixture, (thl_rect){57, 61, 6, 6}, true);
    run_until_on_usable_ground(fixture, truck);
    cr_assert(!truck->was_on_deck && truck->event_counts[THL_EVENT_TRAPPED] == 0);
}

Test(terrain_edits, only_vehicles_whose_route_is_blocked_are_rerouted) {
    traffic_fixture *fixture = create_traffic_fixture(256);
    for (int i = 0; i < 12; i++) {
        send_near(fixture, spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 20 + 40 * i, QUARTER_TURN),
                  490, 20 + 40 * i, 1);
    }
    run_ticks(fixture, 100);
    const struct {
        thl_rect tiles;
        uint32_t rerouted;
    } walls[] = {
        {{150, 38, 4, 4}, 0},  // Between two routes.
        {{15, 28, 4, 4}, 0},   // Behind a truck.
        {{150, 68, 4, 4}, 1},  // Across one route.
        {{200, 125, 2, 50}, 3} // Across three routes and a chunk boundary.
    };
    for (size_t i = 0; i < THL_COUNT_OF(walls); i++) {
        block_tiles(fixture, walls[i].tiles, true);
        run_ticks(fixture, 1);
        cr_assert_eq(thl_world_get_counters(fixture->world).routes_planned, walls[i].rerouted,
                     "wall %zu", i);
    }
    run_until_orders_end(fixture, 90);
    assert_all_arrived(fixture, 1);
}

Test(terrain_edits, a_distant_edit_wakes_no_idle_vehicle) {
    traffic_fixture *fixture = create_traffic_fixture(256);
    spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 30, 30, 0);
    run_ticks(fixture, 2);
    block_tiles(fixture, (thl_rect){200, 200, 4, 4}, true);
    run_ticks(fixture, 1);
    cr_assert_eq(thl_world_get_counters(fixture->world).active_vehicles, 0);
}
