// Vehicles that obstruct each other. The fixture checks every tick that none overlap.
#include "tests/support/traffic_fixture.h"

SUITE(congestion, ON_CPU);

/// Creates two open areas, joined by a lane along z = 128 from x = 80 to 176.
static traffic_fixture *create_lane(int32_t width) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    block_tiles(fixture, (thl_rect){40, 0, 48, 128}, true);
    block_tiles(fixture, (thl_rect){40, 64, 48, width}, false);
    return fixture;
}

Test(congestion, two_trucks_that_meet_head_on_pass_without_stopping) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    send_near(fixture, spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 128, QUARTER_TURN), 236, 128,
              1);
    send_near(fixture, spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 236, 128, -QUARTER_TURN), 20, 128,
              1);
    expect_within("seconds", run_until_orders_end(fixture, 60), 27);
    assert_all_arrived(fixture, 1);
    cr_assert_eq(fixture->records[0].distance_reversed + fixture->records[1].distance_reversed, 0);
}

Test(congestion, a_truck_overtakes_a_slow_vehicle) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 128, QUARTER_TURN);
    send_near(fixture, spawn_vehicle(fixture, THL_VEHICLE_TRACKED, 50, 128, QUARTER_TURN), 200, 128,
              1);
    send_near(fixture, truck, 236, 128, 1);
    run_until_orders_end(fixture, 70);
    assert_all_arrived(fixture, 1);
    cr_assert_lt(truck->order_end_tick, 280);
}

Test(congestion, trucks_pass_one_that_is_parked_in_a_double_width_lane) {
    for (int trial = 0; trial < 4; trial++) {
        traffic_fixture *fixture = create_lane(2 * TRUCK_TILES);
        const vehicle_record *parked =
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 128, trial & 1 ? 131 : 137, QUARTER_TURN);
        if (trial & 2) {
            send_order(fixture, parked, (thl_order){.kind = THL_ORDER_WAIT, .ticks = 2400});
        }
        for (int i = 0; i < 3; i++) {
            send_near(fixture,
                      spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 60 - 15 * i, 134, QUARTER_TURN),
                      230, 100 + 30 * i, 1);
            send_near(fixture,
                      spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 196 + 15 * i, 134, -QUARTER_TURN),
                      25, 100 + 30 * i, 1);
        }
        run_until_orders_end(fixture, 241);
        for (const vehicle_record *record = parked + 1;
             record < fixture->records + fixture->slot_count; record++) {
            cr_assert_eq(record->event_counts[THL_EVENT_ARRIVED], 1, "trial %d, slot %u", trial,
                         record->vehicle.slot);
        }
        cr_assert(!(trial & 2) || parked->distance_driven == 0, "a waiting vehicle must not move");
    }
}

Test(congestion, an_idle_truck_clears_a_single_lane_and_a_waiting_one_does_not) {
    for (int waits = 0; waits < 2; waits++) {
        traffic_fixture *fixture = create_lane(TRUCK_TILES);
        const vehicle_record *parked =
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 128, 131, -QUARTER_TURN);
        const vehicle_record *truck =
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 40, 131, QUARTER_TURN);
        if (waits) {
            send_order(fixture, parked, (thl_order){.kind = THL_ORDER_WAIT, .ticks = 900});
        }
        send_near(fixture, truck, 230, 131, 1);
        run_until_orders_end(fixture, 91);
        cr_assert_eq(truck->event_counts[waits ? THL_EVENT_STUCK : THL_EVENT_ARRIVED], 1);
    }
}

Test(congestion, a_truck_held_below_its_speed_times_out_and_a_slow_one_does_not) {
    traffic_fixture *fixture = create_lane(TRUCK_TILES);
    thl_vehicle_type slow_type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    slow_type.land_speed = 1;
    uint16_t type = 0;
    assert_ok(thl_world_add_type(fixture->world, &slow_type, &type, &last_error));
    const vehicle_record *slow = spawn_vehicle(fixture, type, 110, 131, QUARTER_TURN);
    const vehicle_record *behind =
        spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 100, 131, QUARTER_TURN);
    assert_ok(thl_world_set_speed_scale(fixture->world, slow->vehicle, 0.05F, &last_error));
    send_near(fixture, slow, 170, 131, 1);
    send_near(fixture, behind, 230, 131, 1);
    run_until_orders_end(fixture, 1500);
    cr_assert_eq(slow->event_counts[THL_EVENT_ARRIVED], 1);
    cr_assert_eq(behind->event_counts[THL_EVENT_STUCK], 1);
}

Test(congestion, a_vehicle_with_very_low_acceleration_is_not_stuck) {
    traffic_fixture *fixture = create_traffic_fixture(256);
    thl_vehicle_type slow_type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    slow_type.pose = thl_pose_type_box(24, 4);
    slow_type.land_speed = 40;
    slow_type.acceleration = 0.01F;
    uint16_t type = 0;
    assert_ok(thl_world_add_type(fixture->world, &slow_type, &type, &last_error));
    send_near(fixture, spawn_vehicle(fixture, type, 30, 256, QUARTER_TURN), 480, 256, 5);
    run_until_orders_end(fixture, 600);
    assert_all_arrived(fixture, 1);
}

Test(congestion, five_vehicles_each_way_pass_through_a_single_lane_corridor) {
    for (int trial = 0; trial < 8; trial++) {
        traffic_fixture *fixture = create_lane(TRUCK_TILES);
        const uint16_t kind = trial & 1 ? THL_VEHICLE_TRACKED : THL_VEHICLE_TRUCK;
        // The vehicles start inside the corridor or on their way to it.
        const double distance = (double[]){8, 30, 55, 70}[trial / 2];
        for (int i = 0; i < 5; i++) {
            send_near(fixture,
                      spawn_vehicle(fixture, kind, 128 - distance - 8 * i, 131, QUARTER_TURN), 235,
                      80 + 25 * i, 1);
            send_near(fixture,
                      spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 128 + distance + 8 * i, 131,
                                    -QUARTER_TURN),
                      20, 80 + 25 * i, 1);
        }
        cr_log_info("trial %d took %g s", trial, run_until_orders_end(fixture, 900));
        assert_all_arrived(fixture, 1);
        run_cleanups();
    }
}

Test(congestion, fifty_trucks_sent_to_one_depot_all_arrive) {
    for (int unloads = 0; unloads < 2; unloads++) {
        traffic_fixture *fixture = create_traffic_fixture(192);
        block_tiles(fixture, (thl_rect){86, 130, 20, 10}, true);
        for (int i = 0; i < 50; i++) {
            const int row = i / 10;
            const vehicle_record *record = spawn_vehicle(
                fixture, THL_VEHICLE_TRUCK, 40 + 33 * (i % 10), 30 + 20 * row, (float)i);
            send_to_dock(fixture, record, 192, 252, 0);
            if (unloads) {
                send_order(fixture, record, (thl_order){.kind = THL_ORDER_WAIT, .ticks = 30});
                send_near(fixture, record, 40 + 33 * (i % 10), 30 + 20 * row, 2);
            }
        }
        cr_log_info("all orders ended after %g s", run_until_orders_end(fixture, 2400));
        assert_all_arrived(fixture, unloads ? 2 : 1);
    }
}

Test(congestion, a_truck_cut_off_from_its_dock_queue_times_out_although_the_queue_advances) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    const vehicle_record *shuttle =
        spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 100, 100, QUARTER_TURN);
    const vehicle_record *isolated =
        spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 76, 100, QUARTER_TURN);
    send_order(fixture, shuttle, (thl_order){.kind = THL_ORDER_WAIT, .ticks = 60});
    send_to_dock(fixture, isolated, 100, 100, QUARTER_TURN);
    run_ticks(fixture, 30);
    cr_assert_eq(isolated->state.activity, THL_ACTIVITY_QUEUEING);
    // The only detour is blocked by a truck that waits indefinitely.
    block_tiles(fixture, (thl_rect){44, 0, 2, 128}, true);
    block_tiles(fixture, (thl_rect){44, 100, 2, TRUCK_TILES}, false);
    send_order(fixture, spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 90, 203, QUARTER_TURN),
               (thl_order){.kind = THL_ORDER_WAIT});
    for (int visit = 0; visit < 30; visit++) {
        send_near(fixture, shuttle, 140, 100, 2);
        send_to_dock(fixture, shuttle, 100, 100, QUARTER_TURN);
    }
    run_ticks(fixture, 3000);
    cr_assert(shuttle->event_counts[THL_EVENT_ARRIVED] > 10 && shuttle->state.order_count > 0);
    cr_assert_eq(isolated->event_counts[THL_EVENT_STUCK], 1);
}

Test(congestion, trucks_take_turns_at_a_dock_in_a_dead_end) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    block_tiles(fixture, (thl_rect){80, 0, 48, 128}, true);
    block_tiles(fixture, (thl_rect){80, 64, 20, TRUCK_TILES}, false);
    for (int i = 0; i < 5; i++) {
        const vehicle_record *record =
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 40, 70 + 30 * i, QUARTER_TURN);
        send_to_dock(fixture, record, 194, 131, QUARTER_TURN);
        send_order(fixture, record, (thl_order){.kind = THL_ORDER_WAIT, .ticks = 50});
        send_near(fixture, record, 20, 70 + 30 * i, 2);
    }
    cr_log_info("all orders ended after %g s", run_until_orders_end(fixture, 900));
    assert_all_arrived(fixture, 2);
}

Test(congestion, vehicles_sent_to_several_docks_each_get_a_free_one) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    const thl_dock docks[] = {{.placement.position = {100, 200}},
                              {.placement.position = {110, 200}},
                              {.placement.position = {120, 200}}};
    for (int i = 0; i < 4; i++) {
        const vehicle_record *record =
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 40 + 12 * i, 40, 0);
        send_order(fixture, record,
                   (thl_order){.kind = THL_ORDER_DOCK, .docks = docks, .dock_count = 3});
        send_order(fixture, record, (thl_order){.kind = THL_ORDER_WAIT});
    }
    run_ticks(fixture, 900);
    uint32_t used_docks = 0;
    uint32_t queueing_count = 0;
    for (const vehicle_record *record = fixture->records; record < fixture->records + 4; record++) {
        used_docks |= record->event_counts[THL_EVENT_ARRIVED] << record->dock;
        queueing_count += record->state.activity == THL_ACTIVITY_QUEUEING;
    }
    cr_assert(used_docks == 7 && queueing_count == 1, "docks %u, queueing %u", used_docks,
              queueing_count);
}

Test(congestion, vehicles_on_and_under_a_bridge_ignore_each_other) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    block_tiles(fixture, (thl_rect){50, 0, 10, 128}, true);
    block_tiles(fixture, (thl_rect){68, 0, 10, 128}, true);
    build_bridge(fixture, (thl_rect){34, 62, 60, TRUCK_TILES}, 5);
    const vehicle_record *below = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 128, 127, 0);
    const vehicle_record *above = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 127, QUARTER_TURN);
    send_near(fixture, above, 236, 127, 1);
    expect_within("seconds", run_until_orders_end(fixture, 60), 25);
    cr_assert(above->event_counts[THL_EVENT_ARRIVED] == 1 && above->was_on_deck &&
              below->distance_driven == 0);
}

Test(congestion, a_truck_stops_for_one_that_waits_at_the_end_of_a_level_bridge) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    flatten_tiles(fixture, (thl_rect){51, 0, 26, 128}, -10);
    build_deck(fixture->ground, (thl_rect){50, 62, 28, TRUCK_TILES}, THL_DECK_OPEN, LAND_HEIGHT,
               LAND_HEIGHT);
    const vehicle_record *waiting = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 158.85, 127, 0);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 127, QUARTER_TURN);
    send_order(fixture, waiting, (thl_order){.kind = THL_ORDER_WAIT, .ticks = 300});
    send_near(fixture, truck, 236, 127, 1);
    run_until_orders_end(fixture, 120);
    cr_assert(truck->event_counts[THL_EVENT_ARRIVED] == 1 && truck->order_end_tick > 300);
}

Test(congestion, opposing_convoys_both_cross_a_single_lane_bridge) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    block_tiles(fixture, (thl_rect){50, 0, 28, 128}, true);
    build_bridge(fixture, (thl_rect){34, 62, 60, TRUCK_TILES}, 5);
    for (int i = 0; i < 4; i++) {
        send_near(fixture,
                  spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 25, 100 + 20 * i, QUARTER_TURN), 240,
                  40 + 20 * i, 1);
        send_near(fixture,
                  spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 231, 100 + 20 * i, -QUARTER_TURN), 16,
                  40 + 20 * i, 1);
    }
    cr_log_info("all orders ended after %g s", run_until_orders_end(fixture, 900));
    assert_all_arrived(fixture, 1);
}

Test(congestion, mixed_vehicles_on_a_circle_reach_their_antipodal_goals) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    for (int i = 0; i < 48; i++) {
        const double x = 100 * sin(i * THL_PI / 24);
        const double z = 100 * cos(i * THL_PI / 24);
        send_near(fixture,
                  spawn_vehicle(fixture, (uint16_t)(i % 3), 128 + x, 128 + z,
                                (float)(i * THL_PI / 24 + THL_PI)),
                  128 - x, 128 - z, 1);
    }
    cr_log_info("all orders ended after %g s", run_until_orders_end(fixture, 600));
    assert_all_arrived(fixture, 1);
}

Test(congestion, every_order_among_random_walls_ends_in_an_event) {
    uint32_t arrived = 0;
    uint32_t stuck = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        random_stream random = {seed, 0};
        traffic_fixture *fixture = create_traffic_fixture(128);
        for (int i = 0; i < 130; i++) {
            thl_rect wall = {next_random_int(&random, 112), 0, 1 + i % 2 * (i % 15),
                             1 + (i + 1) % 2 * (i % 15)};
            wall.row = next_random_int(&random, 112);
            block_tiles(fixture, wall, true);
        }
        while (fixture->slot_count < 40) {
            const uint16_t kind = (uint16_t)(fixture->slot_count % 3);
            thl_point points[2];
            for (int i = 0; i < 2; i++) {
                points[i].x = next_random_double(&random, 0, 256);
                points[i].z = next_random_double(&random, 0, 256);
            }
            thl_found nearby = {};
            assert_ok(thl_world_find_in_radius(fixture->world, points[0], 4, &nearby, &last_error));
            if (nearby.total > 0 ||
                thl_world_check_place(fixture->world, kind, (thl_place){.position = points[0]},
                                      nullptr) != THL_OK) {
                continue;
            }
            const vehicle_record *record =
                spawn_vehicle(fixture, kind, points[0].x, points[0].z, (float)points[1].x);
            if (fixture->slot_count % 2) {
                send_near(fixture, record, points[1].x, points[1].z,
                          (float)(fixture->slot_count % 7));
            } else {
                send_to_dock(fixture, record, points[1].x, points[1].z, (float)points[0].x);
            }
        }
        cr_log_info("seed %d took %g s", (int)seed, run_until_orders_end(fixture, 1500));
        for (const vehicle_record *record = fixture->records;
             record < fixture->records + fixture->slot_count; record++) {
            cr_assert_eq(record->event_counts[THL_EVENT_ARRIVED] +
                             record->event_counts[THL_EVENT_UNREACHABLE] +
                             record->event_counts[THL_EVENT_STUCK],
                         1);
            arrived += record->event_counts[THL_EVENT_ARRIVED];
            stuck += record->event_counts[THL_EVENT_STUCK];
        }
        run_cleanups();
    }
    cr_assert_gt(arrived, 250);
    expect_within("fraction of reachable orders that got stuck", (double)stuck / (arrived + stuck),
                  0.005);
}
