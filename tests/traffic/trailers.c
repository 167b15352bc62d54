// Trailers. The fixture checks every tick that each is on its hitch, and overlaps no unusable tile
// or other vehicle.
#include "examples/scenes/fleet.h"
#include "examples/scenes/random.h"
#include "tests/support/rail_fixture.h"

SUITE(trailers, ON_CPU);

static traffic_fixture *create_trailer_fixture(int32_t tiles) {
    return create_rail_fixture(tiles)->traffic;
}

static uint16_t add_tractor_type(traffic_fixture *fixture, uint16_t trailer_count) {
    thl_vehicle_type type = fleet_get_kind_type(FLEET_TRACTOR);
    type.towing.trailer_count = trailer_count;
    uint16_t index = 0;
    assert_ok(thl_world_add_type(fixture->world, &type, &index, &last_error));
    return index;
}

static const vehicle_record *get_trailer(const traffic_fixture *fixture,
                                         const vehicle_record *record) {
    return &fixture->records[record->state.trailer.slot];
}

static double get_heading_difference(const vehicle_record *a, const vehicle_record *b) {
    return fabs(remainder(a->state.placement.heading - b->state.placement.heading, 2 * THL_PI));
}

Test(trailers, the_hitch_angle_in_a_steady_turn_matches_the_closed_form) {
    traffic_fixture *fixture = create_trailer_fixture(64);
    const vehicle_record *truck = spawn_vehicle(fixture, TRACTOR, 56, 64, 0);
    assert_ok(thl_world_control(fixture->world, truck->vehicle, 0.1F, 1, &last_error));
    run_ticks(fixture, 900);
    const double hitch_radius = hypot(8, 2.8);
    assert_near(get_heading_difference(truck, get_trailer(fixture, truck)),
                atan(2.8 / 8) + asin(5.5 / hitch_radius), 0.02);
}

Test(trailers, a_reversing_trailer_straightens_and_never_jackknifes_at_full_lock) {
    traffic_fixture *fixture = create_trailer_fixture(128);
    const vehicle_record *truck = spawn_vehicle(fixture, TRACTOR, 128, 128, 0);
    assert_ok(thl_world_control(fixture->world, truck->vehicle, -1, 1, &last_error));
    double max_angle = 0;
    for (int tick = 0; tick < 400; tick++) {
        run_ticks(fixture, 1);
        max_angle = fmax(max_angle, get_heading_difference(truck, get_trailer(fixture, truck)));
    }
    cr_assert(max_angle > 0.3 && max_angle < 1.2, "%g", max_angle);
    assert_ok(thl_world_control(fixture->world, truck->vehicle, -1, 0, &last_error));
    run_ticks(fixture, 200);
    cr_assert_lt(get_heading_difference(truck, get_trailer(fixture, truck)), 0.01);
}

/// Drives through two opposite right-angle bends, `width` tiles wide. Returns the event that ended
/// the order.
static thl_event_kind drive_through_bends(uint16_t trailer_count, int32_t width) {
    traffic_fixture *fixture = create_trailer_fixture(128);
    block_tiles(fixture, (thl_rect){30, 0, 68, 128}, true);
    block_tiles(fixture, (thl_rect){30, 30, 30 + width, width}, false);
    block_tiles(fixture, (thl_rect){60, 30, width, 40}, false);
    block_tiles(fixture, (thl_rect){60, 70, 38, width}, false);
    const vehicle_record *truck =
        spawn_vehicle(fixture, add_tractor_type(fixture, trailer_count), 45, 30, 0);
    send_near(fixture, truck, 230, 200, 2);
    run_until_orders_end(fixture, 120);
    cr_assert_lt(truck->distance_reversed, 15);
    const thl_event_kind end_event =
        truck->event_counts[THL_EVENT_ARRIVED] ? THL_EVENT_ARRIVED : THL_EVENT_UNREACHABLE;
    cr_assert_eq(truck->event_counts[end_event], 1);
    run_cleanups();
    return end_event;
}

Test(trailers, bends_are_reachable_exactly_when_the_swept_path_fits) {
    static const int32_t MIN_WIDTHS[] = {3, 5, 7};
    for (uint16_t trailer_count = 0; trailer_count <= (uint16_t)THL_MAX_TRAILERS; trailer_count++) {
        cr_assert_eq(drive_through_bends(trailer_count, MIN_WIDTHS[trailer_count] - 1),
                     THL_EVENT_UNREACHABLE, "%u trailers", trailer_count);
        cr_assert_eq(drive_through_bends(trailer_count, MIN_WIDTHS[trailer_count]),
                     THL_EVENT_ARRIVED, "%u trailers", trailer_count);
    }
}

Test(trailers, trailers_follow_over_and_under_a_bridge) {
    traffic_fixture *fixture = create_trailer_fixture(128);
    build_bridge(fixture, (thl_rect){40, 59, 48, 8}, 5);
    const vehicle_record *over =
        spawn_vehicle(fixture, add_tractor_type(fixture, 2), 50, 126, QUARTER_TURN);
    const vehicle_record *under = spawn_vehicle(fixture, TRACTOR, 128, 50, 0);
    send_order(fixture, over,
               (thl_order){THL_ORDER_APPROACH, .place = {{135, 126}, THL_LEVEL_DECK}});
    send_near(fixture, over, 230, 126, 1);
    send_near(fixture, under, 128, 200, 1);
    run_until_orders_end(fixture, 60);
    const vehicle_record *last = get_trailer(fixture, get_trailer(fixture, over));
    cr_assert(over->event_counts[THL_EVENT_ARRIVED] == 2 && last->was_on_deck &&
              last->state.placement.level == THL_LEVEL_GROUND);
    cr_assert(under->event_counts[THL_EVENT_ARRIVED] == 1 &&
              !get_trailer(fixture, under)->was_on_deck);
}

Test(trailers, a_tractor_with_a_trailer_docks_at_any_heading) {
    for (int eighth = 0; eighth < 8; eighth++) {
        traffic_fixture *fixture = create_trailer_fixture(96);
        const vehicle_record *truck = spawn_vehicle(fixture, TRACTOR, 96, 40, 0);
        send_to_dock(fixture, truck, 96, 100, (float)eighth * QUARTER_TURN / 2);
        run_until_orders_end(fixture, 90);
        assert_all_arrived(fixture, 1);
        run_cleanups();
    }
}

Test(trailers, an_idle_tractor_whose_trailer_blocks_a_lane_yields) {
    traffic_fixture *fixture = create_trailer_fixture(96);
    block_tiles(fixture, (thl_rect){0, 40, 46, 8}, true);
    block_tiles(fixture, (thl_rect){51, 40, 45, 8}, true);
    const vehicle_record *tractor = spawn_vehicle(fixture, TRACTOR, 97, 101, 0);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 97, 40, 0);
    send_near(fixture, truck, 97, 170, 1);
    run_until_orders_end(fixture, 90);
    cr_assert(truck->event_counts[THL_EVENT_ARRIVED] == 1 && tractor->distance_driven > 3);
}

Test(trailers, tractors_and_trucks_complete_random_orders_among_obstacles) {
    traffic_fixture *fixture = create_trailer_fixture(160);
    random_stream random = {4, 0};
    for (int i = 0; i < 40; i++) {
        const int32_t column = 12 + next_random_int(&random, 130);
        block_tiles(fixture, (thl_rect){column, 24 + next_random_int(&random, 120), 4, 4}, true);
    }
    const uint16_t types[] = {TRACTOR, THL_VEHICLE_TRUCK, TRACTOR, add_tractor_type(fixture, 2)};
    for (int i = 0; i < 22; i++) {
        const vehicle_record *record = spawn_vehicle(fixture, types[i % 4], 15 + 13.5 * i, 30, 0);
        for (int leg = 0; leg < 5; leg++) {
            const double x = next_random_double(&random, 20, 300);
            send_near(fixture, record, x, next_random_double(&random, 20, 300), 20);
        }
    }
    run_until_orders_end(fixture, 600);
    assert_all_arrived(fixture, 5);
}

Test(trailers, trailers_are_spawned_teleported_and_removed_with_their_tractor) {
    traffic_fixture *fixture = create_trailer_fixture(64);
    thl_world *world = fixture->world;
    block_tiles(fixture, (thl_rect){10, 10, 1, 1}, true);
    spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 60, 20, 0);
    thl_vehicle vehicle;
    assert_rejected(thl_world_spawn(world, TRACTOR, &(thl_placement){.position = {21, 29}},
                                    &vehicle, &last_error),
                    THL_ERROR_ARGUMENT, "does not suit trailer 1");
    assert_rejected(thl_world_spawn(world, TRACTOR, &(thl_placement){.position = {60, 30}},
                                    &vehicle, &last_error),
                    THL_ERROR_ARGUMENT, "in the way at (60, 23.2");
    const vehicle_record *truck = spawn_vehicle(fixture, TRACTOR, 60, 60, 0);
    const vehicle_record *trailer = get_trailer(fixture, truck);
    cr_assert(trailer->state.tractor.slot == truck->vehicle.slot &&
              trailer->state.activity == THL_ACTIVITY_TOWED);
    assert_rejected(thl_world_stop(world, trailer->vehicle, &last_error), THL_ERROR_ARGUMENT,
                    "is a trailer");
    assert_rejected(thl_world_remove(world, trailer->vehicle, &last_error), THL_ERROR_ARGUMENT,
                    "is a trailer");
    assert_ok(thl_world_teleport(world, truck->vehicle, &(thl_placement){{62, 55}, QUARTER_TURN, 0},
                                 &last_error));
    thl_vehicle_state state;
    assert_ok(thl_world_get_vehicle(world, trailer->vehicle, &state, &last_error));
    assert_near(state.placement.position.x, 62 - 6.8, 1e-3);
    assert_ok(thl_world_remove(world, truck->vehicle, &last_error));
    cr_assert_eq(thl_world_get_counters(world).vehicles, 1);
}
