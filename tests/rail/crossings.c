// Level crossings, and track as an obstacle to road vehicles.
#include "tests/support/rail_fixture.h"

SUITE(crossings, ON_CPU);

static constexpr int TILES_PER_SIDE = 160;
static constexpr int ROAD_Z = 160;
static constexpr int TRACK_X = 160;

/// Track along z that divides the land, with a level crossing in the middle.
typedef struct crossing_line {
    rail_fixture *fixture;
    thl_piece first, crossing, last;
} crossing_line;

static crossing_line build_crossing_line(rail_fixture *fixture, double x, float road_width) {
    crossing_line result = {.fixture = fixture};
    track_builder line = start_track(fixture, x, -250, 0);
    result.first = build_straight(&line, 250);
    build_straight(&line, ROAD_Z - road_width / 2);
    result.crossing = build_crossing(&line, road_width);
    build_straight(&line, 200);
    result.last = build_straight(&line, 200);
    return result;
}

static train_record *start_shuttle(const crossing_line *line, const char *sections,
                                   uint32_t dwell_ticks) {
    train_record *train =
        add_train(line->fixture, sections, (thl_track_place){line->first, 200, 0});
    const thl_stop stops[] = {{add_station(line->fixture, line->last, 190), .ticks = dwell_ticks},
                              {add_station(line->fixture, line->first, 10), .ticks = dwell_ticks}};
    set_stops(line->fixture, train, stops, 2, true);
    return train;
}

static bool can_cross(rail_fixture *fixture, uint16_t type) {
    uint32_t class_index = 0;
    bool reachable = false;
    assert_ok(thl_world_type_class(fixture->world, type, &class_index, &last_error));
    assert_ok(thl_navigator_can_reach(thl_world_navigator(fixture->world), class_index,
                                      (thl_place){.position = {20, 20}},
                                      (thl_place){.position = {300, 20}}, &reachable, &last_error));
    return reachable;
}

static bool is_on_track(const vehicle_record *record, double x) {
    return record->vehicle.generation && !record->is_section &&
           fabs(record->state.placement.position.x - x) < record->state.radius + 1.5;
}

/// Fails if a vehicle is stopped on a track for more than `max_stopped_ticks` consecutive ticks.
static void run_checking_track_is_clear(rail_fixture *fixture, const double *track_xs,
                                        int track_count, int ticks, int max_stopped_ticks) {
    int stopped_ticks[64] = {};
    for (int tick = 0; tick < ticks; tick++) {
        run_rail_ticks(fixture, 1);
        for (uint32_t slot = 0; slot < fixture->traffic->slot_count; slot++) {
            const vehicle_record *record = &fixture->traffic->records[slot];
            bool on_track = false;
            for (int i = 0; i < track_count; i++) {
                on_track |= is_on_track(record, track_xs[i]);
            }
            stopped_ticks[slot] =
                on_track && record->state.speed == 0 ? stopped_ticks[slot] + 1 : 0;
            if (stopped_ticks[slot] > max_stopped_ticks) {
                cr_assert_fail("in tick %d, slot %u is stopped on the track at (%g, %g)",
                               (int)thl_world_get_tick(fixture->world), slot,
                               record->state.placement.position.x,
                               record->state.placement.position.z);
            }
        }
    }
}

Test(crossings, track_blocks_vehicles_except_at_crossings_or_with_vertical_clearance) {
    static const struct {
        float height;
        bool passes;
    } CASES[] = {{0, false}, {3.4F, false}, {3.6F, true}, {-4.9F, false}, {-5.1F, true}};
    rail_fixture *fixture = create_rail_fixture(TILES_PER_SIDE);
    const crossing_line line = build_crossing_line(fixture, TRACK_X, 12);
    cr_assert(can_cross(fixture, THL_VEHICLE_TRUCK));
    thl_piece_desc desc = get_piece_state(fixture, line.crossing).desc;
    thl_piece piece = line.crossing;
    desc.level_crossing = false;
    for (size_t i = 0; i < THL_COUNT_OF(CASES); i++) {
        assert_ok(thl_world_remove_track(fixture->world, piece, &last_error));
        cr_assert(can_cross(fixture, THL_VEHICLE_TRUCK));
        desc.shape.start.height = LAND_HEIGHT + CASES[i].height;
        assert_ok(thl_world_build_track(fixture->world, &desc, &piece, &last_error));
        cr_assert_eq(can_cross(fixture, THL_VEHICLE_TRUCK), CASES[i].passes, "case %zu", i);
    }
}

Test(crossings, track_cannot_be_built_on_a_vehicle_and_a_moving_one_reroutes_to_the_crossing) {
    rail_fixture *fixture = create_rail_fixture(TILES_PER_SIDE);
    const vehicle_record *truck =
        spawn_vehicle(fixture->traffic, THL_VEHICLE_TRUCK, 60, 40, QUARTER_TURN);
    const thl_piece_desc desc = {.shape = {{{61, 20}, LAND_HEIGHT, 0}, .length = 50}};
    assert_rejected(thl_world_build_track(fixture->world, &desc, nullptr, &last_error),
                    THL_ERROR_BUSY, "a vehicle is in the way");
    send_near(fixture->traffic, truck, 260, 40, 2);
    run_rail_ticks(fixture, 30);
    build_crossing_line(fixture, TRACK_X, 12);
    run_until_orders_end(fixture->traffic, 90);
    cr_assert(truck->event_counts[THL_EVENT_ARRIVED] == 1 && truck->distance_driven > 290);
}

Test(crossings, a_truck_yields_at_any_arrival_time_and_the_train_is_not_slowed) {
    double baseline_ticks = 0;
    int wait_count = 0;
    for (int start = -1; start < 300; start += 12) {
        rail_fixture *fixture = create_rail_fixture(TILES_PER_SIDE);
        const crossing_line line = build_crossing_line(fixture, TRACK_X, 12);
        const vehicle_record *truck =
            spawn_vehicle(fixture->traffic, start % 24 == 11 ? TRACTOR : THL_VEHICLE_TRUCK, 110,
                          ROAD_Z, QUARTER_TURN);
        train_record *train = start_shuttle(&line, "LWWWWW", 0);
        bool waited = false;
        int tick = 0;
        for (; !train->event_counts[THL_TRAIN_EVENT_ARRIVED]; tick++) {
            if (tick == start) {
                send_near(fixture->traffic, truck, 220, ROAD_Z, 2);
            }
            run_rail_ticks(fixture, 1);
            waited |= truck->state.activity == THL_ACTIVITY_QUEUEING && truck->state.speed == 0 &&
                      get_piece_state(fixture, line.crossing).closed_to_roads;
        }
        baseline_ticks = start < 0 ? tick : baseline_ticks;
        // A truck that starts at the same time as the train may finish crossing first.
        cr_assert(tick == baseline_ticks || (start < 40 && tick < baseline_ticks + 80), "at %d",
                  start);
        run_until_orders_end(fixture->traffic, 30);
        cr_assert_eq(truck->event_counts[THL_EVENT_ARRIVED], start >= 0);
        wait_count += waited;
        run_cleanups();
    }
    cr_assert_gt(wait_count, 8);
}

Test(crossings, a_queue_whose_exit_is_blocked_leaves_no_truck_on_the_track) {
    // Varies the blocker's distance beyond one or two tracks, with and without trailers.
    for (int trial = 0; trial < 24; trial++) {
        rail_fixture *fixture = create_rail_fixture(TILES_PER_SIDE);
        const double track_xs[] = {TRACK_X, TRACK_X - 5};
        const crossing_line line = build_crossing_line(fixture, track_xs[0], 12);
        if (trial & 1) {
            build_crossing_line(fixture, track_xs[1], 12);
        }
        block_tiles(fixture->traffic, (thl_rect){20, 0, 120, ROAD_Z / 2 - 3}, true);
        block_tiles(fixture->traffic, (thl_rect){20, ROAD_Z / 2 + 2, 120, 70}, true);
        const int distance = 5 + 5 * (trial / 4);
        const vehicle_record *blocker =
            spawn_vehicle(fixture->traffic, THL_VEHICLE_TRUCK, TRACK_X + distance, ROAD_Z - 1, 0);
        send_order(fixture->traffic, blocker, (thl_order){.kind = THL_ORDER_WAIT});
        for (int i = 0; i < 5; i++) {
            const uint16_t type = trial & 2 && i % 2 == 0 ? TRACTOR : THL_VEHICLE_TRUCK;
            send_near(fixture->traffic,
                      spawn_vehicle(fixture->traffic, type, 135 - 19 * i, ROAD_Z - 1, QUARTER_TURN),
                      300, ROAD_Z - 60 + 25 * i, 3);
        }
        const train_record *train = start_shuttle(&line, "LWW", 1);
        run_checking_track_is_clear(fixture, track_xs, 1 + trial % 2, 500, 0);
        cr_assert_eq(train->event_counts[THL_TRAIN_EVENT_ARRIVED], 1);
        assert_ok(thl_world_remove(fixture->world, blocker->vehicle, &last_error));
        set_stops(fixture, train, nullptr, 0, false);
        run_checking_track_is_clear(fixture, track_xs, 1 + trial % 2, 900, 0);
        for (const vehicle_record *record = blocker + 1;
             record < fixture->traffic->records + fixture->traffic->slot_count; record++) {
            cr_assert(!record->vehicle.generation ||
                          record->state.placement.position.x > TRACK_X + 60,
                      "in trial %d, slot %u is at %g", trial, record->vehicle.slot,
                      record->state.placement.position.x);
        }
        run_cleanups();
    }
}

Test(crossings, busy_two_way_traffic_and_trains_on_two_tracks_all_get_through) {
    rail_fixture *fixture = create_rail_fixture(TILES_PER_SIDE);
    const double track_xs[] = {TRACK_X, TRACK_X + 5};
    train_record *trains[2];
    for (int i = 0; i < 2; i++) {
        const crossing_line line = build_crossing_line(fixture, track_xs[i], 28);
        trains[i] = start_shuttle(&line, i ? "LWW" : "LLWWWWW", i ? 500 : 350);
    }
    for (int i = 0; i < 16; i++) {
        const int row = i / 2;
        const vehicle_record *record =
            spawn_vehicle(fixture->traffic, i % 5 ? THL_VEHICLE_TRUCK : TRACTOR, i % 2 ? 60 : 270,
                          70 + 25 * row, i % 2 ? QUARTER_TURN : -QUARTER_TURN);
        for (int leg = 0; leg < 4; leg++) {
            send_near(fixture->traffic, record, (i + leg) % 2 ? 290 : 40, 70 + 25 * row, 8);
        }
    }
    run_checking_track_is_clear(fixture, track_xs, 2, 6000, 50);
    assert_all_arrived(fixture->traffic, 4);
    cr_assert(trains[0]->event_counts[THL_TRAIN_EVENT_ARRIVED] >= 6 &&
              trains[1]->event_counts[THL_TRAIN_EVENT_ARRIVED] >= 6);
}

Test(crossings, an_idle_vehicle_clears_the_crossing_and_a_waiting_one_blocks_the_train) {
    rail_fixture *fixture = create_rail_fixture(TILES_PER_SIDE);
    const crossing_line line = build_crossing_line(fixture, TRACK_X, 12);
    const vehicle_record *truck =
        spawn_vehicle(fixture->traffic, THL_VEHICLE_TRUCK, TRACK_X, ROAD_Z, 1.2F);
    const thl_train_desc desc = get_train_desc("L", (thl_track_place){line.crossing, 10, 0});
    assert_rejected(thl_world_spawn_train(fixture->world, &desc, &(thl_train){}, &last_error),
                    THL_ERROR_BUSY, "a vehicle is in the way");
    send_order(fixture->traffic, truck, (thl_order){.kind = THL_ORDER_WAIT});
    train_record *train = start_shuttle(&line, "LWW", 0);
    run_rail_ticks(fixture, 600);
    cr_assert(train->state.activity == THL_TRAIN_BLOCKED && !train->state.blocker.generation);
    assert_ok(thl_world_stop(fixture->world, truck->vehicle, &last_error));
    run_until_event(fixture, train, THL_TRAIN_EVENT_ARRIVED, 60);
    cr_assert(truck->distance_driven < 12 && truck->state.speed == 0);
}

Test(crossings, no_vehicle_enters_a_closed_crossing_even_under_direct_control) {
    rail_fixture *fixture = create_rail_fixture(TILES_PER_SIDE);
    const crossing_line line = build_crossing_line(fixture, TRACK_X, 12);
    add_train(fixture, "WWW", (thl_track_place){line.crossing, 12, 0});
    const thl_placement on_track = {.position = {TRACK_X + 4, ROAD_Z}};
    assert_rejected(thl_world_spawn(fixture->world, 0, &on_track, &(thl_vehicle){}, &last_error),
                    THL_ERROR_ARGUMENT, "closed");
    const vehicle_record *truck =
        spawn_vehicle(fixture->traffic, THL_VEHICLE_TRUCK, 100, ROAD_Z, QUARTER_TURN);
    const vehicle_record *tractor =
        spawn_vehicle(fixture->traffic, TRACTOR, 190, ROAD_Z, QUARTER_TURN);
    assert_ok(thl_world_control(fixture->world, truck->vehicle, 1, 0, &last_error));
    assert_ok(thl_world_control(fixture->world, tractor->vehicle, -1, 0, &last_error));
    run_rail_ticks(fixture, 300);
    cr_assert(truck->distance_driven > 54 && truck->distance_driven < 55.3 &&
              tractor->distance_driven > 18 && tractor->distance_driven < 18.5);
}

Test(crossings, a_closed_crossing_does_not_stop_a_truck_on_a_bridge_above_it) {
    rail_fixture *fixture = create_rail_fixture(TILES_PER_SIDE);
    build_bridge(fixture->traffic, (thl_rect){60, ROAD_Z / 2 - 3, 40, 6}, 6);
    const crossing_line line = build_crossing_line(fixture, TRACK_X, 12);
    add_train(fixture, "WWW", (thl_track_place){line.crossing, 12, 0});
    const vehicle_record *truck =
        spawn_vehicle(fixture->traffic, THL_VEHICLE_TRUCK, 100, ROAD_Z, QUARTER_TURN);
    send_near(fixture->traffic, truck, 220, ROAD_Z, 2);
    cr_assert_lt(run_until_orders_end(fixture->traffic, 60), 20);
    cr_assert(truck->was_on_deck && truck->event_counts[THL_EVENT_ARRIVED] == 1);
}

Test(crossings, a_road_vehicle_drives_in_the_highest_slot_of_a_removed_train) {
    rail_fixture *fixture = create_rail_fixture(TILES_PER_SIDE);
    const crossing_line line = build_crossing_line(fixture, TRACK_X, 12);
    thl_world *world = fixture->world;
    // Slots are reused last in, first out, so the truck gets the first slot of the second train.
    const train_record *first =
        add_train(fixture, "LWWWWWWW", (thl_track_place){line.first, 200, 0});
    const train_record *second = add_train(fixture, "L", (thl_track_place){line.last, 100, 0});
    assert_ok(thl_world_remove_train(world, first->handle, &last_error));
    assert_ok(thl_world_remove_train(world, second->handle, &last_error));
    thl_vehicle truck;
    assert_ok(thl_world_spawn(world, THL_VEHICLE_TRUCK, &(thl_placement){.position = {20, 20}},
                              &truck, &last_error));
    cr_assert_eq(truck.slot, 8);
    const thl_order order = {.kind = THL_ORDER_APPROACH, .place.position = {20, 120}};
    assert_ok(thl_world_order(world, truck, &order, &last_error));
    for (int tick = 0; tick < 50; tick++) {
        assert_ok(thl_world_step(world, &last_error));
    }
    thl_vehicle_state state;
    assert_ok(thl_world_get_vehicle(world, truck, &state, &last_error));
    cr_assert_gt(state.placement.position.z, 30);
}
